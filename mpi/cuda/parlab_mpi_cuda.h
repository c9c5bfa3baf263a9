/* parlab's tuned kernels on a GPU for each MPI rank. Build with
 * `pkg-config --cflags --libs parlab-mpi-cuda`. The library has the calls of parlab_mpi.h too.
 *
 * These are parlab_mpi.h's calls, with the arrays in the memory of each rank's current device.
 * Choose that device first. A call waits for the device's earlier work, and returns when the result
 * is there. A process may make one call at a time. The rules in parlab_mpi.h hold too. */
#ifndef PARLAB_MPI_CUDA_H
#define PARLAB_MPI_CUDA_H

#include <parlab_mpi.h>

#ifdef __cplusplus
extern "C" {
#endif

parlab_status parlab_mpi_cuda_diffusion(MPI_Comm comm, float *rows, int64_t nx, int64_t count,
                                        int64_t steps, const parlab_options *options);
parlab_status parlab_mpi_cuda_jacobi(MPI_Comm comm, float *planes, int64_t nx, int64_t ny,
                                     int64_t count, float weight, int64_t steps,
                                     const parlab_options *options);
parlab_status parlab_mpi_cuda_jacobi_solve(MPI_Comm comm, float *planes, int64_t nx, int64_t ny,
                                           int64_t count, float weight, double tolerance,
                                           int64_t steps, parlab_convergence *convergence,
                                           const parlab_options *options);

/* On the blocks that parlab_mpi_matmul_blocks() gives. It copies those of A and B to main memory.
 */
parlab_status parlab_mpi_cuda_matmul(MPI_Comm comm, int64_t m, int64_t n, int64_t k,
                                     const double *a, int64_t lda, const double *b, int64_t ldb,
                                     double *c, int64_t ldc, const parlab_options *options);

/* Frees the workspaces and the pinned memory that this rank has kept. Call it before a call on
 * another device. It does not communicate. */
void parlab_mpi_cuda_release_memory(void);

/* Their workspace is on the GPU. */
parlab_status parlab_mpi_cuda_plan_diffusion(MPI_Comm comm, parlab_plan **plan, int64_t nx,
                                             int64_t count, int64_t steps,
                                             const parlab_options *options);
parlab_status parlab_mpi_cuda_plan_jacobi(MPI_Comm comm, parlab_plan **plan, int64_t nx, int64_t ny,
                                          int64_t count, float weight, double tolerance,
                                          int64_t steps, const parlab_options *options);

#ifdef __cplusplus
}
#endif
#endif
