/* One pass of a temporally blocked stencil: threads take tiles, and each tile goes several steps
 * ahead on its own. Tiles overlap by their depth and recompute what they share, so they never wait
 * for each other. */
#ifndef PARLAB_TILING_H
#define PARLAB_TILING_H

#include "core/task.h"
#include "kernels/stencil/tile.h"

struct tiling {
    tile_kernel *kernel;
    int depth;
    bool streaming;
    bool in_place; /* diffusion only: the result ends in NOW, and NEXT holds just the tiles' rims */
    int64_t shape[AXES];
    size_t scratch; /* bytes per thread, in whole cache lines */
};

/* How a problem cuts this worker's interior, for a pass of that depth. */
typedef struct tiling tiling_rule(const struct task *task, int depth);
enum { KNOB_DEPTH, KNOB_WIDTH }; /* the first knobs of every variant that uses one */

/* Takes this worker's interior from NOW to NEXT, unless that is done in place. */
void pl_run_tiles(const struct task *task, const struct tiling *tiling);

/* All of a task's steps, where there are no halos to wait for. */
void pl_run_in_passes(struct task *task, tiling_rule *tiling_for, int64_t passes);

static inline int64_t fewest_passes(const struct task *task)
{
    return ceil_div(task->steps, task->knob[KNOB_DEPTH]);
}

static inline void pl_run_passes(struct task *task, tiling_rule *tiling_for)
{
    pl_run_in_passes(task, tiling_for, fewest_passes(task));
}

/* Sets the tile's length along the axis that its kernel streams down, given the other lengths. */
void pl_balance_tiles(const struct task *task, struct tiling *tiling, int axis);

#endif
