/* 05_tuned.cu for a product in any form, which the library and 06_streamed.cu need. */
#ifndef PARLAB_CUDA_MATMUL_TUNED_H
#define PARLAB_CUDA_MATMUL_TUNED_H

#include "problems/matmul/matmul.h"

static const struct gemm_form PLAIN = {1, 1, false, false}; /* C += A B */

#ifdef __cplusplus
extern "C" {
#endif
/* The task gives the stream, the knobs and the scratch. Without scratch, no sum is sliced. The size
 * of that depends on the transposes, so the task's first two parameters repeat them. */
void pl_queue_gemm(const struct task *task, struct product product, struct gemm_form form);
#ifdef __cplusplus
}
#endif

#endif
