/* What a serial tile kernel is asked to do: several steps of a stencil on one box. */
#ifndef PARLAB_TILE_H
#define PARLAB_TILE_H

#include "core/array.h"
#include "core/isa.h"
#include "core/memory.h"

struct tile {
    const struct array *in; /* read within `depth` cells of the box, and nowhere else */
    const struct array *out;
    struct box box;  /* interior cells only */
    struct box core; /* may be empty. No other tile reads it, so its results go to `in` */
    int depth;       /* steps to take */
    bool streaming;  /* memory is the bottleneck, so results should bypass the caches */
    enum isa isa;
    const double *parameter;
    void *scratch; /* this thread's own, aligned to a cache line */
};

typedef void tile_kernel(const struct tile *tile);

/* The cells that the box depends on. */
static inline struct box tile_cone(const struct tile *tile)
{
    return box_meet(box_grow(tile->box, AXES, tile->depth), box_whole(tile->in->shape));
}

/* Where the two ends of a row of the core wait, until no other tile reads their places in `in`.
 * They are packed into the core of `out`, which is otherwise unused: in their own places there,
 * each would miss the cache. */
static inline float *parked_ends(const struct tile *tile, int64_t y)
{
    const int64_t length = 2 * (int64_t)tile->depth, row = y - tile->core.lo[Y];
    const int64_t in_a_row = max64(1, box_extent(tile->core, X) / length);
    return array_at(tile->out, tile->core.lo[X] + row % in_a_row * length,
                    tile->core.lo[Y] + row / in_a_row, 0);
}

#endif
