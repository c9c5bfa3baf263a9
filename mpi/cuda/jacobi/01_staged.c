/* Slabs of planes: mpi/cuda/diffusion/01_staged.c, with cuda/jacobi/03_streaming.cu's kernel.
 *
 * What limits it: a plane is far larger than a row. The GPU is idle while two of them cross PCIe in
 * each direction, at a small part of its own memory's bandwidth. */
#include "cuda/diffusion/loops.h"

static void run(struct task *task)
{
    pl_run_staged(task, &pl_cuda_jacobi_streaming);
}

VARIANT(mpi_cuda, jacobi, staged) = {
    .name = "staged",
    .idea = "slabs of planes, with halos copied through the host",
    .run = run,
    .exact = true,
    .share = pl_share_slabs,
};
