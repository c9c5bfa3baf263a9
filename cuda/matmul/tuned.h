/* 05_tuned.cu for the library, which has products in any form. */
#ifndef PARLAB_CUDA_MATMUL_TUNED_H
#define PARLAB_CUDA_MATMUL_TUNED_H

#include "problems/matmul/matmul.h"

#ifdef __cplusplus
extern "C" {
#endif
/* The task gives the stream, the knobs and the scratch. Without scratch, no sum is sliced. */
void pl_queue_gemm(const struct task *task, struct product product, struct gemm_form form);
#ifdef __cplusplus
}
#endif

#endif
