/* Matmul's check, and what its two ways of checking a tile of C share. */
#ifndef PARLAB_MATMUL_CHECKER_H
#define PARLAB_MATMUL_CHECKER_H

#include <float.h>
#include <math.h>

#include "check/check.h"
#include "problems/matmul/matmul.h"

enum { TILE = 1024, PANEL = 256 };

/* Sums, and the sums of their terms' magnitudes. */
struct sums {
    double *value, *size;
};

struct checker {
    const struct instance *instance;
    struct tally tally;
    struct box tile;
    double *a, *b; /* a panel of the tile's rows of A and of its columns of B, densely packed */
    struct sums wanted;
    double norm_error; /* what the variant's method may add to any element's error */
    int status;
};

/* The most by which two orders of adding can differ, for terms whose magnitudes add up
 * to `size`. */
static inline double rounding_bound(const struct checker *c, double size)
{
    return (double)(c->instance->task.size[SIZE_K] + 1) * (DBL_EPSILON * size + DBL_TRUE_MIN) +
           c->norm_error;
}

/* Loads the panel that starts at term l, and returns how many terms it has. */
static inline int64_t load_panel(struct checker *c, int index, int64_t l)
{
    const int along_k = index == MATRIX_A ? Y : X;
    struct array panel = c->instance->task.array[index];
    panel.data = index == MATRIX_A ? c->a : c->b;
    panel.held = c->tile;
    panel.held.lo[along_k] = l;
    panel.held.hi[along_k] = min64(l + PANEL, panel.shape[along_k]);
    if (c->status == DONE)
        c->status = pl_load_box(c->instance, index, &panel, panel.held);
    return box_extent(panel.held, along_k);
}

/* Adds a matrix times a vector, whose elements have their own magnitudes, to some rows
 * of `sums`. */
static inline void add_product(struct sums sums, const double *matrix, int64_t rows, int64_t stride,
                               int64_t columns, const double *vector, const double *magnitudes)
{
    for (int64_t j = 0; j < columns; j++) {
        const double factor = vector[j], size = fabs(magnitudes[j]);
#pragma omp simd
        for (int64_t i = 0; i < rows; i++) {
            sums.value[i] += matrix[i + j * stride] * factor;
            sums.size[i] += fabs(matrix[i + j * stride]) * size;
        }
    }
}

/* False does not mean that the tile is wrong, only that it must be recomputed. */
bool pl_passes_freivalds(struct checker *c);

int pl_matmul_check(struct instance *instance, struct verdict *verdict);
double pl_matmul_check_bytes(const struct instance *instance);

#endif
