#include "kernels/stencil/jacobi_tiling.h"

#include "core/memory.h"
#include "problems/stencil.h"

/* Columns of equal size, none larger than `most`. */
static int64_t even_length(const struct task *task, int axis, int64_t most)
{
    const int64_t length = max64(1, box_extent(own_interior(task), axis));
    return ceil_div(length, ceil_div(length, most));
}

/* The ring of planes. Each has two spare rows, and each row a spare vector. */
static size_t ring_bytes(const struct task *task, int64_t height, int64_t depth)
{
    const int64_t width = even_length(task, X, task->knob[KNOB_WIDTH]) + 2 * depth;
    const int64_t row = round_up(width * (int64_t)sizeof(float), CACHE_LINE) + CACHE_LINE;
    return (2 * depth + 2) * (height + 2 * depth + 2) * row;
}

/* AMD's L3 cache is fast enough to serve the ring. Elsewhere the ring must fit the L2 cache. */
static bool has_fast_l3(void)
{
#ifdef __x86_64__
    return __builtin_cpu_is("amd");
#else
    return false;
#endif
}

/* A ring of 32 rows fits an L2 cache of 2 MiB. A higher column has less overlap. */
static int usual_height(void)
{
    return has_fast_l3() ? 64 : 32;
}

static bool outgrows_caches(const struct task *task)
{
    return box_volume(box_whole(task->size)) > 1 << 24;
}

int pl_jacobi_depth_to_save_a_pass(const struct task *task)
{
    const int64_t fewer = fewest_passes(task) - 1;
    const bool pays = fewer > 0 && has_fast_l3() && outgrows_caches(task);
    return pays ? (int)ceil_div(task->steps, fewer) : task->knob[KNOB_DEPTH];
}

/* With many threads on a modest grid, columns get lower, until the rings add at most an eighth to
 * the two grids or the columns would be mostly overlap. */
static int64_t column_height(const struct task *task)
{
    const int64_t depth = task->knob[KNOB_DEPTH];
    const size_t allowed = 2 * array_bytes(&task->array[NOW]) / 8 / task->threads;
    int64_t most = task->knob[KNOB_HEIGHT] ? task->knob[KNOB_HEIGHT] : usual_height();
    while (most > 2 * depth && ring_bytes(task, most, depth) > allowed)
        most--;
    return even_length(task, Y, most);
}

static size_t scratch_per_thread(const struct task *task)
{
    return ring_bytes(task, column_height(task), min64(task->knob[KNOB_DEPTH], task->steps));
}

size_t pl_jacobi_scratch(const struct task *task)
{
    return task->threads * scratch_per_thread(task);
}

/* A few cores hide the reading of what they will overwrite. Many, on a grid that no cache holds,
 * run out of bandwidth first. */
static bool worth_streaming(const struct task *task)
{
    enum { MANY_WORKERS = 8 };
    return task->threads * task->ranks >= MANY_WORKERS && outgrows_caches(task);
}

struct tiling pl_jacobi_tiling(const struct task *task, int depth)
{
    static tile_kernel *const kernels[ISA_COUNT] = ISA_TABLE(pl_jacobi_tile);
    struct tiling tiling = {
        .kernel = kernels[task->isa],
        .depth = depth,
        .streaming = worth_streaming(task),
        .shape = {even_length(task, X, task->knob[KNOB_WIDTH]), column_height(task), 1},
        .scratch = scratch_per_thread(task),
    };
    pl_balance_tiles(task, &tiling, Z);
    return tiling;
}
