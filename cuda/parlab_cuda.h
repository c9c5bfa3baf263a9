/* parlab's tuned kernels on a GPU. Build with `pkg-config --cflags --libs parlab-cuda`.
 *
 * Arrays are in the current device's memory. A call queues its work on the stream and returns, so
 * wait for the stream before using the result; errors during the run show there. Temporary memory
 * comes from the stream-ordered allocator where the device has one; elsewhere the call waits.
 * The rules in parlab.h hold too. */
#ifndef PARLAB_CUDA_H
#define PARLAB_CUDA_H

#include <cuda_runtime_api.h>
#include <parlab.h>

#ifdef __cplusplus
extern "C" {
#endif

/* parlab_diffusion() on field[ny][nx]. Allocates a second grid for the call. */
parlab_status parlab_cuda_diffusion(cudaStream_t stream, float *field, int64_t nx, int64_t ny,
                                    int64_t steps, const parlab_options *options);

/* parlab_jacobi() on field[nz][ny][nx]. Allocates a second grid for the call. */
parlab_status parlab_cuda_jacobi(cudaStream_t stream, float *field, int64_t nx, int64_t ny,
                                 int64_t nz, float weight, int64_t steps,
                                 const parlab_options *options);

/* parlab_sort(). Allocates a copy of the keys for the call. */
parlab_status parlab_cuda_sort(cudaStream_t stream, double *keys, int64_t count,
                               const parlab_options *options);

/* parlab_matmul(). Allocates nothing. */
parlab_status parlab_cuda_matmul(cudaStream_t stream, int64_t m, int64_t n, int64_t k,
                                 const double *a, int64_t lda, const double *b, int64_t ldb,
                                 double *c, int64_t ldc, const parlab_options *options);

#ifdef __cplusplus
}
#endif
#endif
