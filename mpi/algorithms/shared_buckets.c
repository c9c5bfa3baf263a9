#include "algorithms/shared_buckets.h"

#include <math.h>

#include "kernels/sort/sample_place.h"
#include "problems/sort/quicksort.h"

struct shared_buckets pl_shared_buckets_in(struct arena *arena, const struct task *task, int parts)
{
    const int buckets = pl_most_buckets(task);
    struct shared_buckets shared = {.split = pl_split_in(arena, parts)};
    shared.bucket_starts = CARVE(arena, int64_t, buckets);
    shared.on_boundary = CARVE(arena, bool, buckets);
    shared.most_own = 4 * (buckets / parts + 1);
    shared.own_starts = CARVE(arena, int64_t, parts * (shared.most_own + 1));
    shared.sorter = pl_sorter(task, arena);
    return shared;
}

/* Each rank fills in the samples that fall among its keys, and a sum puts them together. */
static struct buckets choose_buckets(const struct task *task, const struct sorter *sorter)
{
    const int samples = sorter->most_buckets * SAMPLES_PER_BUCKET;
    for (int i = 0; i < samples; i++) {
        const int64_t at = sample_place(all_keys(task), samples, i) - first_key(task);
        sorter->sample[i] = at >= 0 && at < key_count(task) ? keys_of(task)[at] : 0;
    }
    MPI_Allreduce(MPI_IN_PLACE, sorter->sample, samples, MPI_DOUBLE, MPI_SUM, task_comm(task));
    return pl_choose_buckets(sorter);
}

/* Finds the bucket of each group's first key, and leaves its range of values for the split. */
static void find_boundaries(const struct task *task, const struct shared_buckets *shared,
                            const struct groups *groups, const struct dealt *dealt)
{
    const struct buckets buckets = dealt->buckets;
    const struct split *split = &shared->split;
    for (int b = 0; b < buckets.count; b++) {
        shared->bucket_starts[b] = pl_bucket_start(dealt, b);
        shared->on_boundary[b] = false;
    }
    MPI_Allreduce(MPI_IN_PLACE, shared->bucket_starts, buckets.count, MPI_INT64_T, MPI_SUM,
                  task_comm(task));

    split->place[0] = 0;
    split->low[0] = split->high[0] = ordinal_of(-INFINITY);
    for (int r = 1, b = 0; r < split->parts; r++) {
        split->place[r] = first_of_group(groups, r);
        while (b + 1 < buckets.count && shared->bucket_starts[b + 1] <= split->place[r])
            b++;
        split->low[r] = ordinal_of(buckets.floor[b]);
        split->high[r] =
            b + 1 < buckets.count ? ordinal_of(buckets.floor[b + 1]) - 1 : ordinal_of(INFINITY);
        shared->on_boundary[b] = true;
    }
}

void pl_partition_keys(const struct task *task, struct shared_buckets *shared,
                       const struct groups *groups, int64_t *cuts)
{
    const struct sorter *sorter = &shared->sorter;
    const struct dealt dealt =
        pl_deal(sorter, choose_buckets(task, sorter), keys_of(task), key_count(task));
    shared->buckets = dealt.buckets;
    shared->split.parts = groups->count;
    find_boundaries(task, shared, groups, &dealt);
    pl_collect(sorter, &dealt, keys_of(task), shared->on_boundary);
    pl_split_exactly(task, &shared->split, cuts);
}

/* The buckets from this rank's boundary to the next. */
static struct buckets own_buckets(const struct task *task, const struct split *split,
                                  struct buckets all)
{
    const double lowest = value_at(split->low[task->rank]);
    const double highest =
        task->rank + 1 < task->ranks ? value_at(split->low[task->rank + 1]) : INFINITY;
    const int64_t first = count_below(all.floor, all.count, lowest, true) - 1;
    const int64_t end = count_below(all.floor, all.count, highest, true);
    return (struct buckets){(int)(end - first), all.floor + first};
}

/* What came from each rank is in bucket order, so a binary search finds its runs. */
void pl_finish_buckets(const struct task *task, const struct shared_buckets *shared,
                       const int64_t *arrived)
{
    const struct buckets own = own_buckets(task, &shared->split, shared->buckets);
    const struct sorter *sorter = &shared->sorter;
    if (own.count > shared->most_own || own.count < 2 * sorter->threads) {
        memcpy(keys_of(task), sorter->copy, key_count(task) * sizeof(double));
        pl_sort(sorter, keys_of(task), key_count(task));
        return;
    }
    const struct dealt dealt = {own, task->ranks, shared->own_starts};
    for (int r = 0; r < task->ranks; r++) {
        int64_t *starts = piece_starts(&dealt, r);
        for (int b = 0; b < own.count; b++)
            starts[b] = arrived[r] + count_below(sorter->copy + arrived[r],
                                                 arrived[r + 1] - arrived[r], own.floor[b], false);
        starts[own.count] = arrived[r + 1];
    }
    pl_collect(sorter, &dealt, keys_of(task), NULL);
}
