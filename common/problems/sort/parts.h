/* The files that make up sort's `struct problem`. */
#ifndef PARLAB_SORT_PARTS_H
#define PARLAB_SORT_PARTS_H

#include "driver/job.h"
#include "problems/sort/sort.h"

extern const struct init sort_inits[];

int sort_check(const struct job *job, struct verdict *verdict);
double sort_check_bytes(const struct job *job);

#endif
