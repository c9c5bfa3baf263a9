/* Finding cells in a grid, and naming them. */
#include <float.h>
#include <inttypes.h>
#include <math.h>

#include "problems/stencil_problem.h"

int64_t cell_index(const int64_t shape[AXES], int64_t x, int64_t y, int64_t z)
{
    return (z * shape[Y] + y) * shape[X] + x;
}

struct box cell_box(const int64_t shape[AXES], int64_t index)
{
    return box_tile(box_whole(shape), (const int64_t[AXES]){1, 1, 1}, index);
}

struct label cell_label(const struct array *grid, int64_t index)
{
    const struct box cell = cell_box(grid->shape, index);
    const int64_t *at = cell.lo;
    if (grid->dims == 2)
        return label("index %" PRId64 " (y=%" PRId64 ", x=%" PRId64 ")", index, at[Y], at[X]);
    return label("index %" PRId64 " (z=%" PRId64 ", y=%" PRId64 ", x=%" PRId64 ")", index, at[Z],
                 at[Y], at[X]);
}

struct scan scan_own_cells(const struct array *grid, int threads)
{
    int64_t shape[AXES], first_bad = NO_CELL;
    float magnitude = 0;
    box_chunk_shape(grid->own, CHUNK_CELLS, shape);
    const int64_t chunks = box_tiles(grid->own, shape);
    (void)threads;
#pragma omp parallel for num_threads(threads) if (chunks > 1) reduction(min                        \
                                                                        : first_bad)               \
    reduction(max                                                                                  \
              : magnitude)
    for (int64_t i = 0; i < chunks; i++) {
        const struct box chunk = box_tile(grid->own, shape, i);
        FOR_ROWS (chunk, y, z) {
            const float *row = array_at(grid, chunk.lo[X], y, z);
            for (int64_t x = 0; x < chunk.hi[X] - chunk.lo[X]; x++) {
                const float size = fabsf(row[x]);
                if (size <= magnitude)
                    continue;
                if (size <= FLT_MAX)
                    magnitude = size;
                else
                    first_bad = min64(first_bad, cell_index(grid->shape, chunk.lo[X] + x, y, z));
            }
        }
    }
    return (struct scan){first_bad, magnitude};
}

struct slope {
    float size;
    int64_t index;
};

/* Ties go to the lower index, so the answer does not depend on the number of threads. */
static struct slope steeper(struct slope a, struct slope b)
{
    return b.size > a.size || (b.size == a.size && b.index < a.index) ? b : a;
}

static struct slope steepest_in(const struct array *grid, struct box box)
{
    const int64_t row = array_stride(grid, Y), plane = grid->dims > Z ? array_stride(grid, Z) : 0;
    struct slope best = {-1, NO_CELL};
    FOR_ROWS (box, y, z) {
        const float *cell = array_at(grid, box.lo[X], y, z);
        for (int64_t x = box.lo[X]; x < box.hi[X]; x++, cell++) {
            const float size =
                fabsf(*cell - cell[1]) + fabsf(*cell - cell[row]) + fabsf(*cell - cell[plane]);
            if (size > best.size)
                best = (struct slope){size, cell_index(grid->shape, x, y, z)};
        }
    }
    return best;
}

int64_t steepest_cell(const struct array *grid, int threads)
{
    struct box box = grid->own;
    for (int axis = 0; axis < grid->dims; axis++)
        box.hi[axis]--;
    int64_t shape[AXES];
    box_chunk_shape(box, CHUNK_CELLS, shape);
    const int64_t chunks = box_tiles(box, shape);
    struct slope best = {-1, NO_CELL};
    (void)threads;
#pragma omp parallel for num_threads(threads) if (chunks > 1)
    for (int64_t i = 0; i < chunks; i++) {
        const struct slope found = steepest_in(grid, box_tile(box, shape, i));
#pragma omp critical
        best = steeper(best, found);
    }
    return best.index;
}
