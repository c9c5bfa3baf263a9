/* Quicksort with tasks.
 *
 * The two sides of a partition are independent, so one becomes a task that any idle thread may
 * take. Below the cut-off, a task would cost more to make than it saves.
 * What limits it: the first partition runs on one thread, the next two on two, and so on. Those add
 * up to 2n steps of the n log2 n, so the speed-up stays below (log2 n) / 2 on any number
 * of cores. */
#include "problems/sort/quicksort.h"

enum { KNOB_CUTOFF };

static void sort(double *keys, int64_t count, int64_t cutoff, int depth)
{
    if (count <= max64(cutoff, 1) || depth == 0) {
        quicksort(keys, count);
        return;
    }
    const int64_t cut = partition(keys, count);
#pragma omp task
    sort(keys, cut, cutoff, depth - 1);
    sort(keys + cut, count - cut, cutoff, depth - 1);
}

static void run(struct task *task)
{
#pragma omp parallel
#pragma omp single /* one thread starts; the barrier at the end waits for every task */
    sort(keys_of(task), key_count(task), task->knob[KNOB_CUTOFF], depth_limit(key_count(task)));
}

VARIANT(omp, sort, naive) = {
    .name = "naive",
    .idea = "quicksort, with a task for one side of each partition",
    .run = run,
    .exact = true,
    .threaded = true,
    .knobs = {{"cutoff", 10000, 0, 1 << 30, "most keys that are sorted without tasks"}},
};
