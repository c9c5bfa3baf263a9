/* Compute the inner planes while the halos travel, as in mpi/cuda/diffusion/02_overlap.c.
 *
 * What limits it: more GPUs make the slabs thinner but the planes no smaller, until there is too
 * little to hide them behind. */
#include "cuda/diffusion/loops.h"

static void run(struct task *task)
{
    pl_run_overlapped(task, &pl_cuda_jacobi_streaming);
}

VARIANT(mpi_cuda, jacobi, overlap) = {
    .name = "overlap",
    .idea = "the halos travel on one stream while the inner planes are computed on another",
    .run = run,
    .exact = true,
    .share = pl_share_slabs,
};
