/* One pass of a temporally blocked stencil: threads take tiles, and each tile goes several steps
 * ahead on its own. Tiles overlap by their depth and recompute what they share, so they never wait
 * for each other. */
#ifndef PARLAB_TILING_H
#define PARLAB_TILING_H

#include "core/task.h"
#include "kernels/tile.h"

struct tiling {
    tile_kernel *kernel;
    int depth;
    int64_t shape[AXES];
    size_t scratch; /* bytes per thread, in whole cache lines */
};

/* Inner tiles read no halo, so they can run while it is on its way. */
enum tile_set { INNER_TILES = 1, OUTER_TILES = 2, ALL_TILES = 3 };

/* Takes those tiles of this worker's interior from NOW to NEXT. */
void pl_run_tiles(const struct task *task, const struct tiling *tiling, enum tile_set set);

/* Sets the tile's length along the axis that its kernel streams down, given the other lengths. */
void pl_balance_tiles(const struct task *task, struct tiling *tiling, int axis);

#endif
