/* The parts of the stencil check, which recomputes a result from the input with the plain loop.
 *
 * After n steps a cell depends only on the input within n cells of it: its cone. So a window of
 * the result can be recomputed exactly, without the rest of the grid and without other ranks.
 * Each rank checks its own share in one of three ways:
 *
 *   TILED     every window, one by one. For short runs, whose cones are narrow.
 *   LOCKSTEP  the whole share at once, trading edges with the other ranks every few steps.
 *   SAMPLED   some windows, where a full check would take too long. */
#ifndef PARLAB_STENCIL_CHECKER_H
#define PARLAB_STENCIL_CHECKER_H

#include "problems/stencil_problem.h"

struct plan {
    enum { TILED, LOCKSTEP, SAMPLED } method;
    int64_t window[AXES];
    int64_t halo; /* cells held around a window */
};

struct tally {
    const struct job *job;
    const struct stencil *stencil;
    double compared, differing, max_error;
    int64_t first_wrong;
    float got, wanted; /* at first_wrong, */
    double limit;      /* and the error allowed there */
    bool unsettled;    /* the run claimed to have converged, and the reference has not */
};

/* The cells that a window depends on. */
static inline struct box cone_of(const struct array *grid, struct box window, int64_t steps)
{
    if (!box_volume(window))
        return window;
    return box_meet(box_grow(window, AXES, steps), box_whole(grid->shape));
}

/* stencil_plan.c */
struct plan choose_plan(const struct job *job);
struct box sample_window(const struct job *job, const struct plan *plan, int i);

/* stencil_window.c */
/* Recomputes a window, and adds what it finds to the tally. Collective under LOCKSTEP only. */
int check_window(struct tally *tally, const struct plan *plan, struct box window);

#endif
