/* Matmul's check, for its `struct problem`. */
#ifndef PARLAB_MATMUL_CHECK_H
#define PARLAB_MATMUL_CHECK_H

#include "driver/job.h"
#include "problems/matmul/matmul.h"

int matmul_inspect_input(struct job *job);
int matmul_check(const struct job *job, struct verdict *verdict);
double matmul_check_bytes(const struct job *job);

#endif
