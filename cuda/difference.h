#ifndef PARLAB_DIFFERENCE_H
#define PARLAB_DIFFERENCE_H

#include <cuda_runtime_api.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The largest |a[i] - b[i]|, or NaN if any is NaN. It waits for the GPU. */
cudaError_t largest_difference_on_gpu(const float *a, const float *b, int64_t count,
                                      float *largest);

#ifdef __cplusplus
}
#endif
#endif
