#include "kernels/jacobi_tiling.h"

#include "core/memory.h"
#include "problems/stencil.h"

/* Columns of equal size, none larger than `most`. */
static int64_t even_length(const struct task *task, int axis, int64_t most)
{
    const int64_t length = max64(1, box_extent(own_interior(task), axis));
    return ceil_div(length, ceil_div(length, most));
}

/* The ring of planes. Each has two spare rows, and each row a spare vector. */
static size_t scratch_per_thread(const struct task *task)
{
    const int64_t depth = min64(task->knob[KNOB_DEPTH], task->steps);
    const int64_t width = even_length(task, X, task->knob[KNOB_WIDTH]) + 2 * depth;
    const int64_t height = even_length(task, Y, task->knob[KNOB_HEIGHT]) + 2 * depth;
    const int64_t row = round_up(width * (int64_t)sizeof(float), CACHE_LINE) + CACHE_LINE;
    return (2 * depth + 2) * (height + 2) * row;
}

size_t pl_jacobi_scratch(const struct task *task)
{
    return task->threads * scratch_per_thread(task);
}

struct tiling pl_jacobi_tiling(const struct task *task, int depth)
{
    static tile_kernel *const kernels[ISA_COUNT] = ISA_TABLE(pl_jacobi_tile);
    struct tiling tiling = {
        .kernel = kernels[task->isa],
        .depth = depth,
        .shape = {even_length(task, X, task->knob[KNOB_WIDTH]),
                  even_length(task, Y, task->knob[KNOB_HEIGHT]), 1},
        .scratch = scratch_per_thread(task),
    };
    pl_balance_tiles(task, &tiling, Z);
    return tiling;
}
