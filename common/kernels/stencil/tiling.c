#include "kernels/stencil/tiling.h"

#include <string.h>

#include "core/fpmode.h"
#include "core/threads.h"
#include "problems/stencil.h"

static struct box core_of(struct box tile, const struct task *task, const struct tiling *tiling)
{
    const struct box core = box_grow(tile, task->array[NOW].dims, -tiling->depth);
    return tiling->in_place && box_volume(core) ? core : (struct box){0};
}

static void copy_back(const struct task *task, struct box box)
{
    enum { AHEAD = 16 };
    const struct array *now = &task->array[NOW], *next = &task->array[NEXT];
    FOR_ROWS (box, y, z) {
        if (y + AHEAD < box.hi[Y]) {
            prefetch_cells(now, box.lo[X], box.hi[X], y + AHEAD, z);
            prefetch_cells(next, box.lo[X], box.hi[X], y + AHEAD, z);
        }
        memcpy(array_at(now, box.lo[X], y, z), array_at(next, box.lo[X], y, z),
               box_extent(box, X) * sizeof(float));
    }
}

/* Copies the rest of a tile back, a face at a time. */
static void return_rim(const struct task *task, struct box tile, struct box core)
{
    for (int axis = task->array[NOW].dims - 1; axis >= 0 && box_volume(core); axis--) {
        struct box before = tile, after = tile;
        before.hi[axis] = tile.lo[axis] = core.lo[axis];
        after.lo[axis] = tile.hi[axis] = core.hi[axis];
        copy_back(task, before);
        copy_back(task, after);
    }
    if (!box_volume(core))
        copy_back(task, tile);
}

void pl_run_tiles(const struct task *task, const struct tiling *tiling)
{
    const struct box interior = own_interior(task);
    const int64_t count = box_tiles(interior, tiling->shape);

#pragma omp parallel num_threads(task->threads) if (count > 1)
    {
        const fenv_t callers_mode = fp_enter();
        struct tile tile = {
            .in = &task->array[NOW],
            .out = &task->array[NEXT],
            .depth = tiling->depth,
            .streaming = tiling->streaming,
            .isa = task->isa,
            .parameter = task->parameter,
            .scratch = (char *)task->scratch + omp_get_thread_num() * tiling->scratch,
        };
#pragma omp for schedule(dynamic) nowait
        for (int64_t i = 0; i < count; i++) {
            tile.box = box_tile(interior, tiling->shape, i);
            tile.core = core_of(tile.box, task, tiling);
            tiling->kernel(&tile);
        }
        if (tiling->in_place) {
#pragma omp barrier
#pragma omp for schedule(dynamic) nowait
            for (int64_t i = 0; i < count; i++) {
                const struct box box = box_tile(interior, tiling->shape, i);
                return_rim(task, box, core_of(box, task, tiling));
            }
        }
        fp_leave(&callers_mode);
    }
}

void pl_run_passes(struct task *task, tiling_rule *tiling_for)
{
    for (int64_t left = task->steps; left > 0;) {
        const struct tiling tiling = tiling_for(task, pass_depth(left, task->knob[KNOB_DEPTH]));
        pl_run_tiles(task, &tiling);
        swap_grids(task, tiling.depth);
        left -= tiling.depth;
    }
}

/* Long tiles recompute less; short ones leave threads less to wait for at the end of a pass. */
void pl_balance_tiles(const struct task *task, struct tiling *tiling, int axis)
{
    const struct box interior = own_interior(task);
    const int64_t length = max64(1, box_extent(interior, axis));
    tiling->shape[axis] = length;
    const int64_t across = box_tiles(interior, tiling->shape);
    /* Threads do not run at the same speed, so the last is expected to be half a tile late. */
    const double straggler = task->threads > 1 ? 0.5 : 0;

    double least = 0;
    for (int64_t cuts = 1; cuts <= min64(length, 16 * (int64_t)task->threads); cuts++) {
        const int64_t each = ceil_div(length, cuts);
        const double turns = (double)ceil_div(across * cuts, task->threads) + straggler;
        const double time = turns * (double)(each + tiling->depth);
        if (cuts == 1 || time < least) {
            least = time;
            tiling->shape[axis] = each;
        }
    }
}
