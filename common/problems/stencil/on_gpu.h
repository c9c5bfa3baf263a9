/* What a stencil's check can do on a GPU. Only a program with a GPU defines these functions, so the
 * check refers to them weakly. Those that return a text return what went wrong, or NULL. */
#ifndef PARLAB_STENCIL_ON_GPU_H
#define PARLAB_STENCIL_ON_GPU_H

#include "core/array.h"

enum { MOST_TERMS = 7 };

/* Steps of a grid of that shape, whose outermost cells stay as they are. */
struct plain_steps {
    int64_t shape[AXES], steps;
    int dims, terms;
    float weight;
    int64_t offset[MOST_TERMS]; /* of each term from the cell, in memory */
};

#ifdef __cplusplus
extern "C" {
#endif
/* Finds the largest difference between two grids in this worker's interior, or NaN if any is. */
const char *pl_largest_change_on_gpu(const struct array grid[2], float *largest);
/* The same after the work in a stream, with 4 bytes of the GPU's memory at `word` to work in. */
const char *pl_largest_change_on_stream(const struct array grid[2], void *stream, void *word,
                                        float *largest);
/* Takes `now` through the steps, and leaves the last but one in `before`. Both are in main memory.
 */
const char *pl_step_on_gpu(const struct plain_steps *work, float *now, float *before);
double pl_free_gpu_bytes(void);
int pl_ranks_on_gpu(void); /* only in a program whose ranks have GPUs */
#ifdef __cplusplus
}
#endif

#endif
