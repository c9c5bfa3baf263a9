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

/* A short run of floats, which the hardware would not foresee. */
static inline void prefetch_cells(const struct array *grid, int64_t first, int64_t end, int64_t y,
                                  int64_t z)
{
    const char *cells = array_at(grid, first, y, z);
    for (size_t byte = 0; byte < (end - first) * sizeof(float) + CACHE_LINE; byte += CACHE_LINE)
        __builtin_prefetch(cells + byte, 1, 2);
}

#endif
