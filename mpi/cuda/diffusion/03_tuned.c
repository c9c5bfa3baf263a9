/* Deep halos over the tuned kernels, copied from GPU to GPU.
 *
 * What changed: a rank holds `depth` rows of each neighbour, and gives them and its band to
 * cuda/diffusion/05_tuned.cu as one grid. That takes the outermost rows for fixed, which is wrong,
 * but the error moves in by only a row a step. After `depth` steps it has not reached the band.
 * On a node the halos no longer pass through the host: see algorithms/links.h.
 * What limits it: the halo's rows are computed twice, and nothing overlaps the exchange. Both count
 * for more as the bands get thinner. */
#include "loops.h"

void pl_share_for_deep_halos(struct task *task)
{
    pl_share_deep_slabs(task, task->knob[KNOB_DEPTH]);
}

static void advance(struct task *task, const struct variant *rung, int64_t steps)
{
    const struct array *now = &task->array[NOW];
    const bool in_next =
        queue_steps(rung, task, with_layers(now, now->own, steps), steps, task->stream);
    swap_grids(task, steps);
    if (!in_next)
        swap_grids(task, 0);
}

void pl_run_with_deep_halos(struct task *task, const struct variant *rung)
{
    if (task->ranks == 1) {
        advance(task, rung, task->steps);
        return;
    }
    const struct array *now = &task->array[NOW], *next = &task->array[NEXT];
    struct links links;
    const bool open = pl_links_open(&links, task, task->knob[KNOB_IPC]);
    for (int64_t done = 0; open && done < task->steps; done += task->halo) {
        pl_links_exchange(&links, now, task->stream);
        /* A halo has fixed cells too, which a kernel reads in both grids but need not write. */
        for (int i = 0; done == 0 && i < links.halo.count; i++) {
            const struct box halo = links.halo.with[i].beyond;
            copy_layers(array_corner(next, halo), array_corner(now, halo), halo, task->stream);
        }
        advance(task, rung, min64(task->halo, task->steps - done));
    }
    pl_links_close(&links, task->stream);
}

static void run(struct task *task)
{
    pl_run_with_deep_halos(task, &pl_cuda_diffusion_tuned);
}

VARIANT(mpi_cuda, diffusion, tuned) = {
    .name = "tuned",
    .idea = "deep halos over the tuned kernels, through CUDA IPC on a node",
    .run = run,
    .exact = true,
    .knobs = DEEP_HALO_KNOBS(48), /* whole passes of either kernel */
    .share = pl_share_for_deep_halos,
};
