/* One thread's part of the tuned sort: a vector quicksort, and dealing keys into buckets.
 * This is a template: each sort_ISA.c includes it after that ISA's keys_*.h.
 *
 * Both are a recursion of partitions. A long range is partitioned in place. Once it fits the
 * thread's buffer, each level copies it between its home and the buffer, which is simpler, and has
 * no start-up cost. */
#include "kernels/sort/sort_network.h"

#include "kernels/sort/sort_partition.h"
#include "kernels/sort/sort_scan.h"
#include "kernels/sort/sorter.h"
#include "problems/sort/quicksort.h"

_Static_assert(SORT_BUFFER_KEYS >= 3 * STRETCH, "partition_in_place() needs that many");

struct range {
    double *home, *buffer;
    int64_t count;
    bool away; /* the keys are in the buffer */
};

static ALWAYS_INLINE const double *keys_in(const struct range *range)
{
    return range->away ? range->buffer : range->home;
}

static void bring_home(const struct range *range)
{
    if (range->away)
        memcpy(range->home, range->buffer, range->count * sizeof(double));
}

/* Returns the keys below the pivot, and leaves the others in the range. */
SIMD_TARGET static ALWAYS_INLINE struct range split_off(struct range *range, double pivot)
{
    struct range low = *range;
    if (range->count > SORT_BUFFER_KEYS) {
        low.count = partition_in_place(range->home, range->count, pivot, range->buffer);
    } else {
        low.away = range->away = !range->away;
        low.count = partition_into(low.away ? low.buffer : low.home,
                                   low.away ? low.home : low.buffer, range->count, pivot);
        range->buffer += low.count;
    }
    range->home += low.count;
    range->count -= low.count;
    return low;
}

/* The middle lane of the medians of three vectors, one from each third of the keys. If that value
 * is also the lowest, it may have no keys below it, so the next higher one is taken. */
SIMD_TARGET static ALWAYS_INLINE double vector_pivot(const double *keys, int64_t count)
{
    const int64_t third = count / 3, dice = (int64_t)(count * UINT64_C(0x9e3779b97f4a7c15) >> 54);
    keys += (third - LANES) * dice >> 10;
    const vec a = load(keys), b = load(keys + third), c = load(keys + 2 * third);
    vec medians = higher(lower(a, b), lower(higher(a, b), c));
    double sorted[LANES];
    sort_table(&medians, 1);
    store(sorted, medians);
    int lane = LANES / 2;
    while (lane < LANES - 1 && sorted[lane] == sorted[0])
        lane++;
    return sorted[lane];
}

/* No key is below `floor`. A pivot on the floor would split nothing off, so the keys that equal it
 * are split off instead, and are then in place. A range of one value is already ascending.
 * Both make duplicates cheap. */
SIMD_TARGET static void sort_range(const struct range *whole, double floor, int depth)
{
    struct range range = *whole;
    while (range.count < WORTH_A_SCAN || !is_ascending(keys_in(&range), range.count)) {
        if (range.count <= NETWORK_KEYS) {
            sort_few(range.home, keys_in(&range), range.count);
            return;
        }
        if (depth-- == 0) {
            bring_home(&range);
            heap_sort(range.home, range.count);
            return;
        }
        const double pivot = vector_pivot(keys_in(&range), range.count);
        const double ceiling = pivot > floor ? pivot : nextafter(pivot, INFINITY);
        const struct range low = split_off(&range, ceiling);
        if (pivot > floor)
            sort_range(&low, floor, depth);
        else
            bring_home(&low);
        floor = ceiling;
    }
    bring_home(&range);
}

static void sort(double *keys, int64_t count, double *buffer)
{
    if (count <= min64(WORTH_A_SCAN - 1, NETWORK_KEYS))
        sort_few(keys, keys, count);
    else
        sort_range(&(struct range){keys, buffer, count, false}, -INFINITY, depth_limit(count));
}

/* Quicksort's recursion, with the splitters for its pivots. */
SIMD_TARGET static void deal_range(const struct range *whole, const double *floors, int buckets,
                                   int64_t *starts)
{
    struct range range = *whole;
    while (buckets > 1) {
        const int half = buckets / 2;
        const struct range low = split_off(&range, floors[half]);
        deal_range(&low, floors, half, starts);
        starts[half] = starts[0] + low.count;
        floors += half, starts += half, buckets -= half;
    }
    bring_home(&range);
}

/* The first partition is also the copy. */
SIMD_TARGET static void deal(double *to, const double *from, int64_t count,
                             const struct buckets *buckets, int64_t *starts, double *buffer)
{
    const int half = buckets->count / 2;
    const int64_t low = partition_into(to, from, count, buckets->floor[half]);
    starts[half] = starts[0] + low;
    starts[buckets->count] = starts[0] + count;
    deal_range(&(struct range){to, buffer, low, false}, buckets->floor, half, starts);
    deal_range(&(struct range){to + low, buffer, count - low, false}, buckets->floor + half,
               buckets->count - half, starts + half);
}

const struct sort_kernels SIMD_NAME(pl_sort_kernels) = {sort, deal, is_ascending, has_nan};
