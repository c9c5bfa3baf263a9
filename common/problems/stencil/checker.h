/* The parts of the stencil check, which recomputes a result from the input with the plain loop.
 *
 * After n steps a cell depends only on the input within n cells of it: its cone. So a window of
 * the result can be recomputed exactly, without the rest of the grid and without other ranks.
 * Each rank checks its own share in one of four ways:
 *
 *   TILED     every window, one by one. For short runs, whose cones are narrow, and on one GPU.
 *   LOCKSTEP  the whole share at once, trading edges with the other ranks every few steps.
 *   SAMPLED   some windows, where a full check would take too long.
 *   MODES     where even a few windows would. A shorter run is checked with windows, and the long
 *             one against a formula; see modes.c. */
#ifndef PARLAB_STENCIL_CHECKER_H
#define PARLAB_STENCIL_CHECKER_H

#include "problems/stencil/parts.h"

enum { FEWEST_SAMPLES = 4, MOST_SAMPLES = 256 };

struct plan {
    enum { TILED, LOCKSTEP, SAMPLED, MODES } method;
    int64_t window[AXES];
    int64_t halo; /* cells held around a window */
    bool on_gpu;
    int samples; /* windows, under SAMPLED */
};

struct checker {
    const struct instance *instance;
    const struct stencil *stencil;
    struct plan plan;
    struct tally tally;
    bool changed;   /* the result differs from the input, in some window */
    bool unsettled; /* the run claimed to have converged, and the reference has not */
};

/* The cells that a window depends on. */
static inline struct box cone_of(const struct array *grid, struct box window, int64_t steps)
{
    if (!box_volume(window))
        return window;
    return box_meet(box_grow(window, AXES, steps), box_whole(grid->shape));
}

/* plan.c */
struct plan pl_choose_plan(const struct instance *instance);
struct plan pl_full_plan(const struct instance *instance);
struct box pl_sample_window(const struct instance *instance, const struct plan *plan, int i);

/* window.c */
/* Recomputes a window, and adds what it finds to the tally. Collective under LOCKSTEP only. */
int pl_check_window(struct checker *c, struct box window);

/* modes.c */
/* How far rounding can take a variant that adds in another order from the reference. */
double pl_rounding_bound(const struct checker *c);
/* Whether the result's sine modes are what the input's should have become. Collective. */
int pl_compare_modes(const struct checker *c, bool *agree);

#endif
