/* The parts of `struct problem` that all stencils share, in two or three dimensions. */
#ifndef PARLAB_STENCIL_PROBLEM_H
#define PARLAB_STENCIL_PROBLEM_H

#include "driver/job.h"
#include "problems/stencil.h"

/* What the check needs to know about one stencil. */
struct stencil {
    /* One step of `count` consecutive cells. `stride` is the grid's, by axis. */
    void (*step_row)(const float *now, float *next, int64_t count, const int64_t stride[AXES],
                     const double *parameter);
    /* How far rounding alone can take a variant that adds in another order. */
    double (*rounding_bound)(const struct job *job);
    struct label why_it_grows; /* said after an overflow, if the stencil itself is to blame */
};

/* stencil_input.c */
void stencil_random(const struct job *job, int array, const int64_t at[AXES], int64_t count,
                    void *cells);
void stencil_sine(const struct job *job, int array, const int64_t at[AXES], int64_t count,
                  void *cells);
void stencil_tiny(const struct job *job, int array, const int64_t at[AXES], int64_t count,
                  void *cells);
int stencil_size_from_files(struct job *job);
int stencil_inspect_input(struct job *job);
struct work stencil_work(const struct job *job, int flops_per_cell);

#define INIT_RANDOM                                                                                \
    {                                                                                              \
        "random", "uniform in [0, 1); use it to test and to time", stencil_random                  \
    }
#define INIT_SINE                                                                                  \
    {                                                                                              \
        "sine", "the lowest sine mode, which decays by a known factor", stencil_sine               \
    }
#define INIT_TINY                                                                                  \
    {                                                                                              \
        "tiny", "subnormals and zeros of both signs", stencil_tiny                                 \
    }

/* stencil_scan.c */
struct scan {
    int64_t first_bad; /* the first cell that is not finite, in memory order; or NO_CELL */
    double magnitude;  /* the largest among the finite ones */
};
struct scan scan_own_cells(const struct array *grid, int threads);
/* Where this rank's cells differ most from the next along each axis; NO_CELL if it has none. */
int64_t steepest_cell(const struct array *grid, int threads);
int64_t cell_index(const int64_t shape[AXES], int64_t x, int64_t y, int64_t z);
struct box cell_box(const int64_t shape[AXES], int64_t index);
/* Such as "index 81 (y=2, x=7)". */
struct label cell_label(const struct array *grid, int64_t index);

/* stencil_change.c */
/* Between NOW and NEXT, over the own cells; infinity if that is not a number. */
float largest_change(const struct array grid[2], int threads);
int stencil_last_change(const struct job *job, double *change);

/* stencil_check.c */
int stencil_check(const struct job *job, const struct stencil *stencil, struct verdict *verdict);

/* stencil_plan.c */
double stencil_check_bytes(const struct job *job);

#endif
