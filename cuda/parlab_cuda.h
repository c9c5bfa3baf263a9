/* parlab's tuned kernels on a GPU. Build with `pkg-config --cflags --libs parlab-cuda`.
 *
 * Arrays are in the current device's memory. A call queues its work on the stream and returns, so
 * wait for the stream before using the result; errors during the run show there. Its workspace
 * comes from the stream-ordered allocator where the device has one; elsewhere the call waits.
 * The rules in parlab.h hold too. */
#ifndef PARLAB_CUDA_H
#define PARLAB_CUDA_H

#include <cuda_runtime_api.h>
#include <parlab.h>

#ifdef __cplusplus
extern "C" {
#endif

/* parlab_diffusion() on field[ny][nx]. */
parlab_status parlab_cuda_diffusion(cudaStream_t stream, float *field, int64_t nx, int64_t ny,
                                    int64_t steps, const parlab_options *options);

/* parlab_jacobi() on field[nz][ny][nx]. */
parlab_status parlab_cuda_jacobi(cudaStream_t stream, float *field, int64_t nx, int64_t ny,
                                 int64_t nz, float weight, int64_t steps,
                                 const parlab_options *options);

/* parlab_jacobi_solve(). It waits for the stream at each test, so it cannot be captured in a graph.
 * `convergence` is in main memory. */
parlab_status parlab_cuda_jacobi_solve(cudaStream_t stream, float *field, int64_t nx, int64_t ny,
                                       int64_t nz, float weight, double tolerance, int64_t steps,
                                       parlab_convergence *convergence,
                                       const parlab_options *options);

/* parlab_sort(). */
parlab_status parlab_cuda_sort(cudaStream_t stream, double *keys, int64_t count,
                               const parlab_options *options);

/* parlab_matmul(). It needs a workspace only if C is small and k is large. */
parlab_status parlab_cuda_matmul(cudaStream_t stream, int64_t m, int64_t n, int64_t k,
                                 const double *a, int64_t lda, const double *b, int64_t ldb,
                                 double *c, int64_t ldc, const parlab_options *options);

/* parlab_gemm(). Likewise. */
parlab_status parlab_cuda_gemm(cudaStream_t stream, parlab_transpose a_form,
                               parlab_transpose b_form, int64_t m, int64_t n, int64_t k,
                               double alpha, const double *a, int64_t lda, const double *b,
                               int64_t ldb, double beta, double *c, int64_t ldc,
                               const parlab_options *options);

/* parlab_mpm() and parlab_mpm3d(). They wait for the stream, so they cannot be captured in a graph.
 * `model` and `stop` are in main memory. */
parlab_status parlab_cuda_mpm(cudaStream_t stream, float *particles, int64_t count,
                              const parlab_mpm_model *model, int64_t steps, parlab_mpm_stop *stop,
                              const parlab_options *options);
parlab_status parlab_cuda_mpm3d(cudaStream_t stream, float *particles, int64_t count,
                                const parlab_mpm_model *model, int64_t steps, parlab_mpm_stop *stop,
                                const parlab_options *options);

/* Frees the workspaces that calls have kept. It waits for the current device; wait for your calls
 * on any other first. */
void parlab_cuda_release_memory(void);

/* Plans for the current device. Executing one only queues work, so it can be captured in a graph,
 * unless it has a tolerance. The plan and its workspace must outlive that graph. */
parlab_status parlab_cuda_plan_diffusion(cudaStream_t stream, parlab_plan **plan, int64_t nx,
                                         int64_t ny, int64_t steps, const parlab_options *options);
parlab_status parlab_cuda_plan_jacobi(cudaStream_t stream, parlab_plan **plan, int64_t nx,
                                      int64_t ny, int64_t nz, float weight, double tolerance,
                                      int64_t steps, const parlab_options *options);
parlab_status parlab_cuda_plan_sort(cudaStream_t stream, parlab_plan **plan, int64_t count,
                                    const parlab_options *options);
parlab_status parlab_cuda_plan_gemm(cudaStream_t stream, parlab_plan **plan,
                                    parlab_transpose a_form, parlab_transpose b_form, int64_t m,
                                    int64_t n, int64_t k, double alpha, double beta,
                                    const parlab_options *options);
/* For later executions. Make that stream wait for the earlier ones, which use the same workspace.
 */
parlab_status parlab_cuda_set_stream(parlab_plan *plan, cudaStream_t stream);

#ifdef __cplusplus
}
#endif
#endif
