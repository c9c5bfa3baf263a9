/* mpi/diffusion/01_naive.c's bands of rows, each on a GPU, with cuda/diffusion/03_naive.cu's
 * kernel.
 *
 * Why it works: a plain MPI can only send from main memory. So before every step a band's edges
 * are copied to the host, sent, and copied on to the neighbour's GPU. A copy is only queued, so the
 * host waits for the stream before it lets MPI read the rows.
 * What limits it: the GPU is idle during two copies and a message, at every step. */
#include "loops.h"

void pl_stage_halos(struct halo *halo, const struct array *grid, cudaStream_t stream)
{
    const struct array host = array_on_host(*grid);
    for (int i = 0; i < halo->count; i++)
        copy_to_host(grid, halo->with[i].edge, stream);
    cudaStreamSynchronize(stream);
    pl_halo_start(halo, &host);
    pl_halo_finish(halo);
    for (int i = 0; i < halo->count; i++)
        copy_to_gpu(grid, halo->with[i].beyond, stream);
}

void pl_run_staged(struct task *task, const struct variant *rung)
{
    const struct array *now = &task->array[NOW];
    struct halo halo;
    pl_halo_open(&halo, task);
    for (int64_t step = 0; step < task->steps; step++) {
        pl_stage_halos(&halo, now, task->stream);
        queue_steps(rung, task, with_layers(now, now->own, 1), 1, task->stream);
        swap_grids(task, 1);
    }
    pl_halo_close(&halo);
}

static void run(struct task *task)
{
    pl_run_staged(task, &pl_cuda_diffusion_naive);
}

VARIANT(mpi_cuda, diffusion, staged) = {
    .name = "staged",
    .idea = "bands of rows, with halos copied through the host",
    .run = run,
    .exact = true,
    .share = pl_share_slabs,
};
