/* Sorting networks in registers. Include a keys_*.h first.
 *
 * The keys are a table with a vector for each row, and are sorted down its columns. With four rows
 * of four lanes, the ranks end up as
 *
 *     0  4  8 12        Most steps of the network compare near ranks. Those are in the same lane
 *     1  5  9 13        of two rows, and cost one minimum and one maximum. Only the few steps
 *     2  6 10 14        between far ranks have to move lanes.
 *     3  7 11 15
 *
 * With wide vectors, a step is so cheap that a table of twice the size costs less than one more
 * level of partitions. Tables of 12 and 24 rows, between the powers of two, spend less of that on
 * padding. */
#include <string.h>

#include "kernels/simd/unrolled.h"

enum {
    MOST_ROW_BITS = LANES > 2 ? 5 : 4,
    MOST_ROWS = 1 << MOST_ROW_BITS,
    NETWORK_KEYS = MOST_ROWS * LANES
};

SIMD_TARGET static ALWAYS_INLINE vec load(const double *from)
{
    vec v;
    memcpy(&v, from, sizeof v);
    return v;
}

SIMD_TARGET static ALWAYS_INLINE void store(double *to, vec v)
{
    memcpy(to, &v, sizeof v);
}

/* If two keys are equal, they both stay, so each zero keeps its sign. */
SIMD_TARGET static ALWAYS_INLINE void order(vec *low, vec *high)
{
    const vec a = *low, b = *high;
    *low = lower(b, a), *high = higher(a, b);
}

/* Batcher's odd-even merge sort, of all the columns at once. */
SIMD_TARGET static ALWAYS_INLINE void sort_columns(vec *row, int rows)
{
    UNROLLED (stage, MOST_ROW_BITS, MOST_ROW_BITS)
        UNROLLED (step, stage + 1, MOST_ROW_BITS) {
            const int merged = 2 << stage, distance = 1 << (stage - step);
            UNROLLED (i, rows - distance, MOST_ROWS)
                if (i / merged == (i + distance) / merged && i / distance % 2 == (step > 0))
                    order(&row[i], &row[i + distance]);
        }
}

/* Lane l of `a` meets lane l ^ bits of `b`, which may be `a`. The lower lane gets the lower key. */
SIMD_TARGET static ALWAYS_INLINE void order_across(vec *a, vec *b, int bits)
{
    const int top_bit = bits & ~(bits >> 1);
    const vec own = *a, other = swap_lanes(*b, bits);
    if (a == b) {
        *a = blend_by_bit(lower(own, other), higher(own, other), top_bit);
        return;
    }
    const vec low = lower(own, other), high = higher(other, own);
    *a = blend_by_bit(low, high, top_bit);
    *b = swap_lanes(blend_by_bit(high, low, top_bit), bits);
}

/* Sorts columns that are bitonic, by halving them until the pieces have one row or three. */
SIMD_TARGET static ALWAYS_INLINE void sort_bitonic_columns(vec *row, int rows)
{
    UNROLLED (step, __builtin_ctz(rows), MOST_ROW_BITS) {
        const int half = rows >> (step + 1);
        UNROLLED (i, rows, MOST_ROWS)
            if (i / half % 2 == 0)
                order(&row[i], &row[i + half]);
    }
    UNROLLED (i, rows % 3 ? 0 : rows / 3, MOST_ROWS / 3) {
        order(&row[3 * i], &row[3 * i + 2]);
        order(&row[3 * i], &row[3 * i + 1]);
        order(&row[3 * i + 1], &row[3 * i + 2]);
    }
}

/* Each stage merges sorted runs of columns in pairs: a step against the mirror image, and then
 * halving steps, first across the lanes and then down the columns. */
SIMD_TARGET static ALWAYS_INLINE void sort_table(vec *row, int rows)
{
    sort_columns(row, rows);
    UNROLLED (stage, LANE_BITS, 3) {
        UNROLLED (i, (rows + 1) / 2, MOST_ROWS / 2)
            order_across(&row[i], &row[rows - 1 - i], (2 << stage) - 1);
        UNROLLED (step, stage, 2)
            UNROLLED (i, rows, MOST_ROWS)
                order_across(&row[i], &row[i], 1 << (stage - 1 - step));
        sort_bitonic_columns(row, rows);
    }
}

/* From ranks down the columns to ranks along the rows. Each round of taking alternate lanes moves
 * one bit of a key's position from its lane to its row. */
SIMD_TARGET static ALWAYS_INLINE void transpose_table(vec *row, int rows)
{
    UNROLLED (round, LANE_BITS, 3) {
        vec mixed[MOST_ROWS];
        UNROLLED (i, rows, MOST_ROWS)
            mixed[i] = alternate_lanes(row[2 * i % rows], row[2 * i % rows + 1], 2 * i >= rows);
        UNROLLED (i, rows, MOST_ROWS)
            row[i] = mixed[i];
    }
}

/* The first `full` rows are known to be full. */
SIMD_TARGET static ALWAYS_INLINE void sort_rows(double *to, const double *from, int64_t count,
                                                int rows, int full)
{
    vec row[MOST_ROWS];
    UNROLLED (i, rows, MOST_ROWS)
        row[i] = i < full ? load(from + i * LANES) : load_some(from + i * LANES, count - i * LANES);
    sort_table(row, rows);
    if (rows > 1)
        transpose_table(row, rows);
    UNROLLED (i, rows, MOST_ROWS) {
        if (i < full)
            store(to + i * LANES, row[i]);
        else
            store_some(to + i * LANES, row[i], count - i * LANES);
    }
}

/* Up to NETWORK_KEYS keys, with the smallest table that holds them. */
SIMD_TARGET static void sort_few(double *to, const double *from, int64_t count)
{
    const int64_t rows = (count + LANES - 1) / LANES;
    if (MOST_ROWS > 24 && rows > 24)
        sort_rows(to, from, count, 32, 24);
    else if (MOST_ROWS > 16 && rows > 16)
        sort_rows(to, from, count, 24, 16);
    else if (rows > 12)
        sort_rows(to, from, count, 16, 12);
    else if (rows > 8)
        sort_rows(to, from, count, 12, 8);
    else if (rows > 4)
        sort_rows(to, from, count, 8, 4);
    else if (rows > 2)
        sort_rows(to, from, count, 4, 2);
    else if (rows > 1)
        sort_rows(to, from, count, 2, 1);
    else
        sort_rows(to, from, count, 1, 0);
}
