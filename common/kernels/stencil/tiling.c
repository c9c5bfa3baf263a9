#include "kernels/stencil/tiling.h"

#include <string.h>

#include "core/fpmode.h"
#include "core/threads.h"
#include "problems/stencil.h"

/* A core is wide enough to hold the ends of a row, or it is empty. */
static struct box core_of(struct box tile, const struct tiling *tiling)
{
    const struct box core = box_grow(tile, 2, -tiling->depth);
    return tiling->in_place && box_volume(core) && box_extent(core, X) >= 2 * (int64_t)tiling->depth
               ? core
               : (struct box){0};
}

/* Copies what is outside a tile's core from `out` to `in`. */
static void return_rim(const struct tile *tile)
{
    enum { ROWS_AHEAD = 8 };
    const struct box box = tile->box, core = tile->core;
    const int64_t width = box_extent(box, X), depth = tile->depth;
    for (int64_t y = box.lo[Y]; y < box.hi[Y]; y++) {
        float *row = array_at(tile->in, box.lo[X], y, 0);
        if (y < core.lo[Y] || y >= core.hi[Y]) {
            memcpy(row, array_at(tile->out, box.lo[X], y, 0), width * sizeof(float));
            continue;
        }
        /* The hardware does not foresee such short runs. */
        const float *ahead = array_at(tile->in, box.lo[X], min64(y + ROWS_AHEAD, core.hi[Y]), 0);
        for (int64_t x = 0; x < depth; x += CACHE_LINE / sizeof(float)) {
            __builtin_prefetch(ahead + x, 1, 2);
            __builtin_prefetch(ahead + width - 1 - x, 1, 2);
        }
        const float *ends = parked_ends(tile, y);
        memcpy(row, ends, depth * sizeof(float));
        memcpy(row + width - depth, ends + depth, depth * sizeof(float));
    }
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
            tile.core = core_of(tile.box, tiling);
            tiling->kernel(&tile);
        }
        if (tiling->in_place) {
#pragma omp barrier
#pragma omp for schedule(dynamic) nowait
            for (int64_t i = 0; i < count; i++) {
                tile.box = box_tile(interior, tiling->shape, i);
                tile.core = core_of(tile.box, tiling);
                return_rim(&tile);
            }
        }
        fp_leave(&callers_mode);
    }
}

void pl_run_in_passes(struct task *task, tiling_rule *tiling_for, int64_t passes)
{
    for (int64_t left = task->steps; left > 0; passes--) {
        const struct tiling tiling = tiling_for(task, (int)ceil_div(left, passes));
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
