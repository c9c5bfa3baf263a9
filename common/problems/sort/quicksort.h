/* A sequential quicksort that takes n log n time and log n stack on any input. It is the reference,
 * and the rungs sort their pieces with it. */
#ifndef PARLAB_QUICKSORT_H
#define PARLAB_QUICKSORT_H

#include "problems/random.h"
#include "problems/sort/sort.h"

enum { FEW_KEYS = 16 }; /* insertion sorts this many faster */

HOST_AND_DEVICE static inline void swap_keys(double *a, double *b)
{
    const double kept = *a;
    *a = *b;
    *b = kept;
}

static inline void insertion_sort(double *keys, int64_t count)
{
    for (int64_t i = 1; i < count; i++) {
        const double key = keys[i];
        int64_t place = i;
        for (; place > 0 && key < keys[place - 1]; place--)
            keys[place] = keys[place - 1];
        keys[place] = key;
    }
}

HOST_AND_DEVICE static inline void sift_down(double *heap, int64_t count, int64_t parent)
{
    for (int64_t child; (child = 2 * parent + 1) < count; parent = child) {
        if (child + 1 < count && heap[child] < heap[child + 1])
            child++;
        if (heap[child] <= heap[parent])
            return;
        swap_keys(&heap[parent], &heap[child]);
    }
}

/* Slower than quicksort on most inputs, but it has no bad ones. */
HOST_AND_DEVICE static inline void heap_sort(double *keys, int64_t count)
{
    for (int64_t parent = count / 2 - 1; parent >= 0; parent--)
        sift_down(keys, count, parent);
    while (--count > 0) {
        swap_keys(&keys[0], &keys[count]);
        sift_down(keys, count, 0);
    }
}

/* The median of three keys from scattered places, so that no regular pattern fools it. */
static inline double *choose_pivot(double *keys, int64_t count)
{
    double *a = &keys[random_bits(count, 0) % count], *b = &keys[random_bits(count, 1) % count],
           *c = &keys[random_bits(count, 2) % count];
    return (*a < *b) == (*b < *c) ? b : (*a < *b) == (*a < *c) ? c : a;
}

/* Hoare's partition of two keys or more. Returns a cut from 1 to count - 1, with no key before it
 * larger than any after it. Both scans stop at keys equal to the pivot, which shares those out. */
static inline int64_t partition(double *keys, int64_t count)
{
    swap_keys(&keys[0], choose_pivot(keys, count));
    const double pivot = keys[0];
    for (int64_t left = 0, right = count - 1;; left++, right--) {
        while (keys[left] < pivot)
            left++;
        while (pivot < keys[right])
            right--;
        if (left >= right)
            return right + 1;
        swap_keys(&keys[left], &keys[right]);
    }
}

/* Twice the levels that perfect pivots need. A range that gets deeper goes to heap_sort(). */
static inline int depth_limit(int64_t count)
{
    return 2 * (64 - __builtin_clzll(count | 1));
}

static inline void quicksort_within(double *keys, int64_t count, int depth)
{
    if (count <= FEW_KEYS) {
        insertion_sort(keys, count);
    } else if (depth == 0) {
        heap_sort(keys, count);
    } else {
        const int64_t cut = partition(keys, count);
        quicksort_within(keys, cut, depth - 1);
        quicksort_within(keys + cut, count - cut, depth - 1);
    }
}

static inline void quicksort(double *keys, int64_t count)
{
    quicksort_within(keys, count, depth_limit(count));
}

#endif
