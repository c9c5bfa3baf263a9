/* The loop of algorithms/deep_halo.h, on a slab that has no room for halos. To copy it into the
 * workspace and back would take as long as a dozen steps. So the first pass reads the slab where it
 * lies, and the last one writes to it. */
#include "problems/stencil.h"
#include "algorithms/halo.h"
#include "kernels/stencil/diffusion_tiling.h"
#include "kernels/stencil/jacobi_tiling.h"
#include "library/operations.h"

static void run_tiles(struct task task, const struct tiling *tiling, struct array in,
                      struct array out, struct box box)
{
    in.own = out.own = box;
    task.array[NOW] = in;
    task.array[NEXT] = out;
    pl_run_tiles(&task, tiling);
}

static struct box layers(const struct array *slab, int64_t from, int64_t to)
{
    struct box box = slab->own;
    box.lo[slab->dims - 1] = from;
    box.hi[slab->dims - 1] = to;
    return box;
}

static void exchange(struct halo *halo, const struct array *grid)
{
    pl_halo_start(halo, grid);
    pl_halo_finish(halo);
}

/* Only the slab's two ends are copied, since only they are sent or need a halo. `out` is the
 * workspace's NEXT, or the slab itself if the kernel can work in place. */
static void first_pass(const struct task *task, const struct tiling *tiling, struct halo *halo,
                       const struct array *slab, const struct array *out)
{
    const struct array *now = &task->array[NOW];
    const int64_t lo = slab->own.lo[slab->dims - 1], hi = slab->own.hi[slab->dims - 1];
    const int64_t end = task->halo;
    if (hi - lo < 8 * end) { /* three parts would recompute more than they save */
        pl_array_copy(now, slab, slab->own, task->threads);
        exchange(halo, now);
        run_tiles(*task, tiling, *now, *out, slab->own);
        return;
    }
    pl_array_copy(now, slab, layers(slab, lo, lo + 2 * end), task->threads);
    pl_array_copy(now, slab, layers(slab, hi - 2 * end, hi), task->threads);
    exchange(halo, now);
    struct tiling middle = *tiling;
    middle.in_place = out == slab;
    /* The middle comes first, because it reads the ends of the slab. */
    run_tiles(*task, &middle, *slab, task->array[NEXT], layers(slab, lo + end, hi - end));
    run_tiles(*task, tiling, *now, *out, layers(slab, lo, lo + end));
    run_tiles(*task, tiling, *now, *out, layers(slab, hi - end, hi));
}

void pl_step_slab(parlab_plan *plan, const struct array *slab)
{
    struct task *task = &plan->task;
    tiling_rule *tiling_for = slab->dims == 2 ? pl_diffusion_tiling : pl_jacobi_tiling;
    /* Jacobi takes at least two passes, as none of its passes can both read and write the slab. */
    const int deepest = (int)min64(task->halo, slab->dims == 2 ? task->steps : task->steps - 1);
    struct halo halo;
    pl_halo_open(&halo, task);
    for (int64_t left = task->steps; left > 0;) {
        const struct tiling tiling = tiling_for(task, pass_depth(left, deepest));
        const struct array *out = left == tiling.depth ? slab : &task->array[NEXT];
        if (left == task->steps) {
            first_pass(task, &tiling, &halo, slab, out);
        } else {
            exchange(&halo, &task->array[NOW]);
            run_tiles(*task, &tiling, task->array[NOW], *out, slab->own);
        }
        swap_grids(task, tiling.depth);
        left -= tiling.depth;
    }
    pl_halo_close(&halo);
}
