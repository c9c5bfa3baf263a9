/* Merge sort with a parallel merge.
 *
 * What changed: the work moves from splitting to joining, and a merge, unlike a partition, is easy
 * to share. The middle key of the longer run, and a binary search for it in the shorter, cut it
 * into two independent merges. No step is left to one thread, and no input is a bad one. What
 * limits it: a second copy of the keys, and a pass through memory for every level. */
#include <string.h>

#include "problems/sort/quicksort.h"

enum { KNOB_CUTOFF };

static void merge(double *to, const double *a, int64_t a_count, const double *b, int64_t b_count,
                  int64_t cutoff)
{
    if (a_count < b_count) {
        merge(to, b, b_count, a, a_count, cutoff);
    } else if (a_count + b_count <= cutoff) {
        for (int64_t i = 0, j = 0; i + j < a_count + b_count; to++)
            *to = j == b_count || (i < a_count && a[i] <= b[j]) ? a[i++] : b[j++];
    } else {
        const int64_t i = a_count / 2, j = count_below(b, b_count, a[i], false);
#pragma omp task
        merge(to, a, i, b, j, cutoff);
        merge(to + i + j, a + i, a_count - i, b + j, b_count - j, cutoff);
#pragma omp taskwait
    }
}

/* Sorts the keys, into `spare` if `move` is set. Levels use the two arrays by turns. */
static void sort(double *keys, double *spare, int64_t count, bool move, int64_t cutoff)
{
    if (count <= cutoff) {
        quicksort(keys, count);
        if (move)
            memcpy(spare, keys, count * sizeof *keys);
        return;
    }
    const int64_t half = count / 2;
#pragma omp task
    sort(keys, spare, half, !move, cutoff);
    sort(keys + half, spare + half, count - half, !move, cutoff);
#pragma omp taskwait
    const double *runs = move ? keys : spare;
    merge(move ? spare : keys, runs, half, runs + half, count - half, cutoff);
}

static void run(struct task *task)
{
#pragma omp parallel
#pragma omp single
    sort(keys_of(task), task->scratch, key_count(task), false, task->knob[KNOB_CUTOFF]);
}

VARIANT(omp, sort, merge) = {
    .name = "merge",
    .idea = "merge sort, with each merge split between tasks too",
    .run = run,
    .exact = true,
    .threaded = true,
    .first_touch = true,
    .knobs = {{"cutoff", 32768, 2, 1 << 30, "most keys that are sorted or merged without tasks"}},
    .scratch = copy_of_keys,
};
