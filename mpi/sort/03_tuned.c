/* The tuned sort, with one exchange between its two phases.
 *
 * What changed: no key is sorted twice. All ranks deal their keys into the same buckets, as
 * omp/sort/04_tuned.c does, and a rank then finishes the buckets of its part of the result. Only a
 * bucket that a boundary between ranks falls in is sorted beforehand, so that split.h can cut it at
 * exactly the right key. Each rank gets its share to the key, on any input.
 *
 *     buckets   | 0 | 1 | 2 | 3 | 4 | 5 | 6 | 7 | 8 |
 *     ranks     |    0     :      1      :    2     |      2 and 6 are sorted first
 *
 * What limits it: the keys cross memory four times, not twice: to deal, to pack, to send and to
 * finish. */
#include <math.h>

#include "kernels/sorter.h"
#include "problems/sort/quicksort.h"
#include "sort/exchange.h"
#include "sort/split.h"

struct room {
    struct sorter sorter;
    struct exchange exchange;
    struct split split;
    int64_t *bucket_starts; /* in the sorted whole */
    bool *on_boundary;
    int most_own;        /* buckets that reach into one rank's share, with a wide margin */
    int64_t *own_starts; /* of those buckets, in what came from each rank */
};

static struct room room_in(struct arena *arena, const struct task *task)
{
    const int buckets = pl_most_buckets(task);
    struct room room;
    room.exchange = exchange_in(arena, task->ranks);
    room.split = split_in(arena, task->ranks);
    room.bucket_starts = CARVE(arena, int64_t, buckets);
    room.on_boundary = CARVE(arena, bool, buckets);
    room.most_own = 4 * (buckets / task->ranks + 1);
    room.own_starts = CARVE(arena, int64_t, task->ranks * (room.most_own + 1));
    room.sorter = pl_sorter(task, arena);
    return room;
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

/* Finds the bucket of each rank's first key, and leaves its range of values for the split. */
static void find_boundaries(const struct task *task, const struct room *room,
                            const struct dealt *dealt)
{
    const struct buckets buckets = dealt->buckets;
    const struct split *split = &room->split;
    for (int b = 0; b < buckets.count; b++) {
        room->bucket_starts[b] = pl_bucket_start(dealt, b);
        room->on_boundary[b] = false;
    }
    MPI_Allreduce(MPI_IN_PLACE, room->bucket_starts, buckets.count, MPI_INT64_T, MPI_SUM,
                  task_comm(task));
    const int64_t first = first_key(task);
    MPI_Allgather(&first, 1, MPI_INT64_T, split->place, 1, MPI_INT64_T, task_comm(task));

    split->low[0] = split->high[0] = ordinal_of(-INFINITY);
    for (int r = 1, b = 0; r < task->ranks; r++) {
        while (b + 1 < buckets.count && room->bucket_starts[b + 1] <= split->place[r])
            b++;
        split->low[r] = ordinal_of(buckets.floor[b]);
        split->high[r] =
            b + 1 < buckets.count ? ordinal_of(buckets.floor[b + 1]) - 1 : ordinal_of(INFINITY);
        room->on_boundary[b] = true;
    }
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
static void finish(const struct task *task, const struct room *room, struct buckets own)
{
    const struct sorter *sorter = &room->sorter;
    const int64_t *arrived = room->exchange.arrived;
    if (own.count > room->most_own || own.count < 2 * sorter->threads) {
        memcpy(keys_of(task), sorter->copy, key_count(task) * sizeof(double));
        pl_sort(sorter, keys_of(task), key_count(task));
        return;
    }
    const struct dealt dealt = {own, task->ranks, room->own_starts};
    for (int r = 0; r < task->ranks; r++) {
        int64_t *starts = piece_starts(&dealt, r);
        for (int b = 0; b < own.count; b++)
            starts[b] = arrived[r] + count_below(sorter->copy + arrived[r],
                                                 arrived[r + 1] - arrived[r], own.floor[b], false);
        starts[own.count] = arrived[r + 1];
    }
    pl_collect(sorter, &dealt, keys_of(task), NULL);
}

static void run(struct task *task)
{
    const struct room room = room_in(&(struct arena){task->scratch}, task);
    const struct sorter *sorter = &room.sorter;
    double *keys = keys_of(task);
    if (task->ranks == 1 || all_keys(task) == 0) {
        pl_sort(sorter, keys, key_count(task));
        return;
    }
    const struct dealt dealt = pl_deal(sorter, choose_buckets(task, sorter), keys, key_count(task));
    find_boundaries(task, &room, &dealt);
    pl_collect(sorter, &dealt, keys, room.on_boundary);
    split_exactly(task, &room.split, room.exchange.cuts);
    exchange_keys(task, &room.exchange, sorter->copy, keys);
    finish(task, &room, own_buckets(task, &room.split, dealt.buckets));
}

static size_t scratch(const struct task *task)
{
    struct arena arena = {.measuring = true};
    room_in(&arena, task);
    return arena.used;
}

VARIANT(mpi, sort, tuned) = {
    .name = "tuned",
    .idea = "one exchange between the phases of the vector sample sort, with exact shares",
    .run = run,
    .exact = true,
    .threaded = true,
    .per_isa = true,
    .first_touch = true,
    .knobs = SORTER_KNOBS,
    .share = pl_share_keys,
    .scratch = scratch,
};
