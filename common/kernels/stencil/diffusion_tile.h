/* Several diffusion steps on one strip, with one read and one write of main memory.
 * This is a template: each diffusion_ISA.c includes it after that ISA's simd_*.h.
 *
 * The kernel walks down the strip, BATCH rows at a time, and takes each batch through every step
 * ("level") while it is in the L1 cache. A level needs the row below, so it lags one row behind
 * the level before it. With 3 levels and batches of 4 rows:
 *
 *     row       0 1 2 3 4 5 6 7 8 9 10
 *     level 0             k k # # # #      read from the grid
 *     level 1           k k # # # #        # this batch
 *     level 2         k k # # # #          k kept from the batch before
 *     level 3           # # # #            written to the grid
 *
 * Row y of a level overwrites row y - 1 of the level before, which it is the last to read. So all
 * levels share one ring of 2 * depth + BATCH rows, and row y of level l is in slot y - l. */
#include "kernels/simd/simd.h"
#include "kernels/stencil/diffusion_tiling.h"
#include "kernels/stencil/folded_row.h"

/* Each row of a batch keeps two vectors in registers. */
enum { BATCH = REGISTERS / 4 };
_Static_assert((int)BATCH <= DIFFUSION_MAX_BATCH, "the scratch space must hold the ring");

struct strip {
    const struct tile *tile;
    struct box cone;
    int64_t n;        /* vectors in a row */
    int64_t fixed[2]; /* where the grid's first and last columns are in a row, if they are */
    int fixed_count;
    float *spare;
    vec *ring[2 * DIFFUSION_MAX_DEPTH + BATCH]; /* the current batch is read into its end */
};

/* Updates vector j of every row of a batch. Each vector is loaded once and serves five cells: the
 * one loaded here, as east, takes the place of west. */
SIMD_TARGET static ALWAYS_INLINE void step_column(vec *const row[BATCH + 2], int64_t j,
                                                  vec west[BATCH], const vec centre[BATCH], vec one)
{
#pragma GCC unroll 8
    for (int r = 0; r < BATCH; r++) {
        const vec above = r > 0 ? centre[r - 1] : row[0][j];
        const vec below = r + 1 < BATCH ? centre[r + 1] : row[BATCH + 1][j];
        /* Half of all operations go to the adders, and half to the multipliers. */
        vec sum = add_on_multiplier(centre[r], west[r], one);
        west[r] = row[r + 1][j + 1];
        sum = sum + west[r] + above;
        if (r % 2)
            sum = add_on_multiplier(sum, below, one);
        else
            sum += below;
        row[r][j] = 0.2f * sum;
    }
}

/* One step: rows[1..BATCH] are updated into rows[0..BATCH - 1]. The row `upcoming` is prefetched
 * along the way, slowly enough for main memory to keep up without stalling the arithmetic. */
SIMD_TARGET static ALWAYS_INLINE void step_batch(vec *const rows[BATCH + 2], int64_t n,
                                                 const float *upcoming)
{
    const vec one = opaque_one();
    vec *row[BATCH + 2], even[BATCH], odd[BATCH]; /* they take turns as west and centre */
    memcpy(row, rows, sizeof row);
#pragma GCC unroll 8
    for (int r = 0; r < BATCH; r++) {
        odd[r] = west_of_row(row[r + 1], n);
        even[r] = row[r + 1][0];
        row[r + 1][n] = east_of_row(row[r + 1]);
    }
    for (int64_t j = 0; j < n; j += 2) {
        __builtin_prefetch(upcoming + j * LANES, 0, 2);
        step_column(row, j, odd, even, one);
        __builtin_prefetch(upcoming + (j + 1) * LANES, 0, 2);
        step_column(row, j + 1, even, odd, one);
    }
}

SIMD_TARGET static void read_row(const struct strip *strip, vec *row, int64_t y)
{
    const float *cells = array_at(strip->tile->in, strip->cone.lo[X], y, 0);
    fold(row, strip->n, cells, box_extent(strip->cone, X), strip->spare);
}

/* Cells `first` to `end - 1` of the row that was unfolded last. */
static void write_cells(const struct strip *strip, float *to, int64_t first, int64_t end)
{
    memcpy(to, strip->spare + first - strip->cone.lo[X], (end - first) * sizeof(float));
}

SIMD_TARGET static void write_row(const struct strip *strip, const vec *row, int64_t y)
{
    const struct tile *tile = strip->tile;
    const struct box box = tile->box, core = tile->core;
    unfold(strip->spare, row, strip->n);
    if (y < core.lo[Y] || y >= core.hi[Y]) {
        write_cells(strip, array_at(tile->out, box.lo[X], y, 0), box.lo[X], box.hi[X]);
        return;
    }
    float *ends = parked_ends(tile, y);
    write_cells(strip, ends, box.lo[X], core.lo[X]);
    write_cells(strip, array_at(tile->in, core.lo[X], y, 0), core.lo[X], core.hi[X]);
    write_cells(strip, ends + tile->depth, core.hi[X], box.hi[X]);
}

/* Computes rows y to y + BATCH - 1 of a level. The fixed ring is computed like any other cell and
 * then put back, which keeps every test out of the inner loop. */
SIMD_TARGET static void step_level(const struct strip *strip, vec *const rows[BATCH + 2], int64_t y,
                                   const float *upcoming)
{
    float kept[2][BATCH];
    for (int i = 0; i < strip->fixed_count; i++)
        for (int r = 0; r < BATCH; r++)
            kept[i][r] = ((float *)rows[r + 1])[strip->fixed[i]];

    step_batch(rows, strip->n, upcoming);

    for (int i = 0; i < strip->fixed_count; i++)
        for (int r = 0; r < BATCH; r++)
            ((float *)rows[r])[strip->fixed[i]] = kept[i][r];
    const int64_t fixed_rows[2] = {0, strip->tile->in->shape[Y] - 1};
    for (int i = 0; i < 2; i++)
        if (fixed_rows[i] >= max64(y, strip->cone.lo[Y]) &&
            fixed_rows[i] < min64(y + BATCH, strip->cone.hi[Y]))
            read_row(strip, rows[fixed_rows[i] - y], fixed_rows[i]);
}

/* The grid row to prefetch during a level: by turns, one that the next batch will read and one
 * that this batch will write. */
static const float *upcoming_row(const struct strip *strip, int64_t y, int level)
{
    const struct tile *tile = strip->tile;
    const int turn = (level - 1) / 2;
    if (turn >= BATCH)
        return strip->spare;
    if (level % 2)
        return array_at(tile->in, strip->cone.lo[X], min64(y + BATCH + turn, strip->cone.hi[Y] - 1),
                        0);
    const int64_t row = max64(tile->box.lo[Y], y - tile->depth + turn);
    return array_at(tile->core.hi[Y] ? tile->in : tile->out, tile->box.lo[X],
                    min64(row, tile->box.hi[Y] - 1), 0);
}

static struct strip open_strip(const struct tile *tile)
{
    struct strip strip = {.tile = tile, .cone = tile_cone(tile), .spare = tile->scratch};
    const int64_t width = box_extent(strip.cone, X);
    strip.n = folded_length(width);
    if (strip.cone.lo[X] == 0)
        strip.fixed[strip.fixed_count++] = 0;
    if (strip.cone.hi[X] == tile->in->shape[X])
        strip.fixed[strip.fixed_count++] = folded_index(width - 1, strip.n);
    /* The extra vector holds the row's east end, and staggers the rows over the cache's sets. */
    for (int slot = 0; slot < 2 * tile->depth + BATCH; slot++)
        strip.ring[slot] = (vec *)tile->scratch + (slot + 1) * (strip.n + 1);
    return strip;
}

SIMD_TARGET void SIMD_NAME(pl_diffusion_tile)(const struct tile *tile)
{
    struct strip strip = open_strip(tile);
    const int64_t depth = tile->depth, top = tile->box.lo[Y], bottom = tile->box.hi[Y];

    for (int64_t y = strip.cone.lo[Y]; y - depth < bottom; y += BATCH) {
        for (int r = 0; r < BATCH && y + r < strip.cone.hi[Y]; r++)
            read_row(&strip, strip.ring[2 * depth + r], y + r);
        for (int level = 1; level <= depth; level++) {
            if (y - level + BATCH <= top - (depth - level))
                break; /* the deeper levels have not reached the cone yet */
            step_level(&strip, &strip.ring[2 * (depth - level)], y - level,
                       upcoming_row(&strip, y, level));
        }
        for (int64_t row = max64(y - depth, top); row < min64(y - depth + BATCH, bottom); row++)
            write_row(&strip, strip.ring[row - (y - depth)], row);
        turn_ring(strip.ring, 2 * tile->depth, BATCH);
    }
}
