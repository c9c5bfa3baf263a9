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
