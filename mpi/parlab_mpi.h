/* parlab's tuned kernels across MPI ranks. Build with `pkg-config --cflags --libs parlab-mpi`.
 *
 * The caller starts and ends MPI. Every rank of the communicator makes the same call, and all get
 * the same status. Messages go over a private communicator, so they cannot mix with the caller's.
 * More than one thread per rank is used only if MPI has at least MPI_THREAD_FUNNELED.
 * The rules in parlab.h hold too. */
#ifndef PARLAB_MPI_H
#define PARLAB_MPI_H

#include <mpi.h>
#include <parlab.h>

#ifdef __cplusplus
extern "C" {
#endif

/* parlab_diffusion() on a field whose rows are spread over the ranks, in rank order. This rank has
 * rows[count][nx], with no halo; counts may differ, and may be 0. Allocates two copies of those
 * rows, with halos, for the call. */
parlab_status parlab_mpi_diffusion(MPI_Comm comm, float *rows, int64_t nx, int64_t count,
                                   int64_t steps, const parlab_options *options);

/* parlab_jacobi(), likewise: this rank has planes[count][ny][nx]. */
parlab_status parlab_mpi_jacobi(MPI_Comm comm, float *planes, int64_t nx, int64_t ny, int64_t count,
                                float weight, int64_t steps, const parlab_options *options);

#ifdef __cplusplus
}
#endif
#endif
