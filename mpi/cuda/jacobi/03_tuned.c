/* Deep halos over the wavefront kernel, as in mpi/cuda/diffusion/03_tuned.c.
 *
 * What changed: cuda/jacobi/04_tuned.cu takes `depth` sweeps for each exchange. A slab has far
 * fewer planes than a band has rows, so the halo is shallower than diffusion's.
 * What limits it: as many bytes travel as before, and the halo's planes are computed twice. */
#include "cuda/diffusion/loops.h"

static void run(struct task *task)
{
    pl_run_with_deep_halos(task, &pl_cuda_jacobi_tuned);
}

VARIANT(mpi_cuda, jacobi, tuned) = {
    .name = "tuned",
    .idea = "deep halos over the wavefront kernel, through CUDA IPC on a node",
    .run = run,
    .exact = true,
    .knobs = DEEP_HALO_KNOBS(8), /* two passes */
    .share = pl_share_for_deep_halos,
};
