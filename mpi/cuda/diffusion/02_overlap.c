/* Compute the inner rows while the halos travel.
 *
 * What changed: only a band's first and last rows need the halo, so they get a stream of their own:
 *
 *     inner   | the inner rows . . . . . . . . . . . . . . . . . . . . . . . . . . . |
 *     edges   | to the host |   (messages)   | to the GPU | the first and last rows |
 *
 * That stream has a higher priority, so its small kernels do not queue behind all the blocks of the
 * large one. Each step reads what both streams wrote in the one before, so they meet between steps.
 * What limits it: the kernel's trips through memory; and on many GPUs, an exchange that takes
 * longer than the inner rows do. */
#include "loops.h"

/* What is queued on `later` from now on waits for what has been queued on `earlier` so far. */
static void order(cudaStream_t earlier, cudaStream_t later, cudaEvent_t mark)
{
    cudaEventRecord(mark, earlier);
    cudaStreamWaitEvent(later, mark, 0);
}

void pl_run_overlapped(struct task *task, const struct variant *rung)
{
    const struct array *now = &task->array[NOW];
    cudaStream_t inner = task->stream, edges = NULL;
    cudaEvent_t mark = NULL;
    int lowest = 0, highest = 0;
    cudaDeviceGetStreamPriorityRange(&lowest, &highest);
    cudaStreamCreateWithPriority(&edges, cudaStreamNonBlocking, highest);
    cudaEventCreateWithFlags(&mark, cudaEventDisableTiming);
    struct halo halo;
    pl_halo_open(&halo, task);

    for (int64_t step = 0; step < task->steps; step++) {
        order(inner, edges, mark);
        queue_steps(rung, task, now->own, 1, inner); /* which leaves the edges alone */
        pl_stage_halos(&halo, now, edges);
        for (int i = 0; i < halo.count; i++)
            queue_steps(rung, task, with_layers(now, halo.with[i].edge, 1), 1, edges);
        order(edges, inner, mark);
        swap_grids(task, 1);
    }
    pl_halo_close(&halo);
    cudaEventDestroy(mark); /* both last until the queued work has ended */
    cudaStreamDestroy(edges);
}

static void run(struct task *task)
{
    pl_run_overlapped(task, &pl_cuda_diffusion_naive);
}

VARIANT(mpi_cuda, diffusion, overlap) = {
    .name = "overlap",
    .idea = "the halos travel on one stream while the inner rows are computed on another",
    .run = run,
    .exact = true,
    .share = pl_share_slabs,
};
