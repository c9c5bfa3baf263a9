/* Loop tiling: the same updates, in an order that reuses cells while they are in cache.
 *
 * What changed: the sweep goes tile by tile. Between two reads of a cell lie one plane's worth of
 * a tile, TI x TJ cells, instead of a whole plane of the grid, so three such planes fit the cache
 * whatever the grid's size. TI should stay long, for the vector units and the prefetcher.
 * What limits it: a sweep still reads one grid from memory and writes the other. */
#include "problems/jacobi/jacobi.h"

static ALWAYS_INLINE void relax_tile(const struct task *task, struct box tile)
{
    const int64_t nx = task->size[X], ny = task->size[Y];
    const float *now = task->array[NOW].data;
    float *next = task->array[NEXT].data;
    for (int64_t z = tile.lo[Z]; z < tile.hi[Z]; z++)
        for (int64_t y = tile.lo[Y]; y < tile.hi[Y]; y++) {
            const int64_t i = (z * ny + y) * nx + tile.lo[X];
            relax_row(&now[i], &next[i], box_extent(tile, X), nx, nx * ny, weight_of(task));
        }
}
ISA_CLONES(relax_tile, (const struct task *task, struct box tile), (task, tile));

static void run(struct task *task)
{
    const int64_t nx = task->size[X], ny = task->size[Y], nz = task->size[Z];
    const int64_t ti = task->knob[X], tj = task->knob[Y], tk = task->knob[Z];
    for (int64_t step = 0; step < task->steps; step++) {
#pragma omp parallel for collapse(3) schedule(static)
        for (int64_t z = 1; z < nz - 1; z += tk)
            for (int64_t y = 1; y < ny - 1; y += tj)
                for (int64_t x = 1; x < nx - 1; x += ti) {
                    const struct box tile = {{x, y, z}, {x + ti, y + tj, z + tk}};
                    relax_tile_for[task->isa](task, box_meet(tile, own_interior(task)));
                }
        swap_grids(task, 1);
    }
}

VARIANT(omp, jacobi, tiled) = {
    .name = "tiled",
    .idea = "loop tiling, so that neighbouring planes are still in cache",
    .run = run,
    .exact = true,
    .threaded = true,
    .per_isa = true,
    .first_touch = true,
    .knobs = {{"TI", 1024, 1, 1 << 20, "cells of a tile along x"},
              {"TJ", 32, 1, 1 << 20, "along y"},
              {"TK", 32, 1, 1 << 20, "along z"}},
};
