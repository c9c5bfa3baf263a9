/* Folded rows: a layout in which a stencil needs no shuffles. Include a simd_*.h first.
 *
 * A row is cut into LANES runs of n cells, and each run lives in one lane. With 4 lanes and n = 4:
 *
 *     row[0]   row[1]   row[2]   row[3]
 *        0        1        2        3
 *        4        5        6        7
 *        8        9       10       11
 *       12       13       14       15
 *
 * The west and east neighbours of a vector are now the vectors beside it. Only the two ends of
 * the row move across lanes. Folding costs a transpose, once per tile instead of once per step. */
#include <string.h>

#include "core/box.h"

SIMD_TARGET static ALWAYS_INLINE vec load_unaligned(const float *from)
{
    vec v;
    memcpy(&v, from, sizeof v);
    return v;
}

/* Vectors in a folded row: whole transposes only. */
static inline int64_t folded_length(int64_t cells)
{
    return round_up(ceil_div(cells, LANES), LANES);
}

/* Where a cell is, in floats from the start of a row of n vectors. */
static inline int64_t folded_index(int64_t cell, int64_t n)
{
    return cell % n * LANES + cell / n;
}

/* What lies west of row[0], and east of row[n - 1]. The outermost lane of each has no neighbour
 * and gets a stray value, which travels one cell a step and so stays within the tile's overlap. */
SIMD_TARGET static ALWAYS_INLINE vec west_of_row(const vec *row, int64_t n)
{
    return load_unaligned((const float *)&row[n - 1] - 1);
}

SIMD_TARGET static ALWAYS_INLINE vec east_of_row(const vec *row)
{
    return load_unaligned((const float *)row + 1);
}

/* Folds `count` cells, padded with zeros. `spare` has room for a row. */
SIMD_TARGET static inline void fold(vec *row, int64_t n, const float *cells, int64_t count,
                                    float *spare)
{
    if (count < n * LANES) {
        memcpy(spare, cells, count * sizeof(float));
        memset(spare + count, 0, (n * LANES - count) * sizeof(float));
        cells = spare;
    }
    for (int64_t j = 0; j < n; j += LANES) {
        vec v[LANES];
#pragma GCC unroll 16
        for (int i = 0; i < LANES; i++)
            v[i] = load_unaligned(cells + i * n + j);
        transpose(v);
#pragma GCC unroll 16
        for (int i = 0; i < LANES; i++)
            row[j + i] = v[i];
    }
}

/* Puts the cells of a folded row in order again. `cells` is aligned, and has room for all. */
SIMD_TARGET static inline void unfold(float *cells, const vec *row, int64_t n)
{
    for (int64_t j = 0; j < n; j += LANES) {
        vec v[LANES];
#pragma GCC unroll 16
        for (int i = 0; i < LANES; i++)
            v[i] = row[j + i];
        transpose(v);
#pragma GCC unroll 16
        for (int i = 0; i < LANES; i++)
            *(vec *)(cells + i * n + j) = v[i];
    }
}
