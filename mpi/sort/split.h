/* Exact splitting: for each rank, which keys belong before its first place in the sorted whole.
 *
 * All ranks bisect together on the value at that place, counting the keys below each guess with one
 * MPI_Allreduce for all the places. Keys equal to the value are then handed out in rank order. */
#ifndef PARLAB_SORT_SPLIT_H
#define PARLAB_SORT_SPLIT_H

#include <string.h>

#include "core/memory.h"
#include "problems/sort/sort.h"
#include "ranks.h"

/* The doubles, numbered in order. Both zeros are 0. */
static inline int64_t ordinal_of(double value)
{
    int64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits < 0 ? INT64_MIN - bits : bits;
}

static inline double value_at(int64_t ordinal)
{
    const int64_t bits = ordinal < 0 ? INT64_MIN - ordinal : ordinal;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* An entry for each rank. The caller fills in the first three. */
struct split {
    int64_t *place;
    int64_t *low, *high; /* ordinals between which its value lies */
    int64_t *below, *ties, *ties_so_far;
};

static inline struct split split_in(struct arena *arena, int ranks)
{
    struct split split;
    split.place = CARVE(arena, int64_t, ranks);
    split.low = CARVE(arena, int64_t, ranks);
    split.high = CARVE(arena, int64_t, ranks);
    split.below = CARVE(arena, int64_t, ranks);
    split.ties = CARVE(arena, int64_t, ranks);
    split.ties_so_far = CARVE(arena, int64_t, ranks);
    return split;
}

static inline int64_t next_guess(const struct split *split, int r)
{
    return split->high[r] - (int64_t)(((uint64_t)split->high[r] - (uint64_t)split->low[r]) / 2);
}

/* Returns whether every value is found. That takes about log2 of the keys in doubt, and at most 64
 * rounds. */
static inline bool bisect(const struct task *task, const struct split *split)
{
    for (int r = 0; r < task->ranks; r++)
        split->below[r] =
            count_below(keys_of(task), key_count(task), value_at(next_guess(split, r)), false);
    MPI_Allreduce(MPI_IN_PLACE, split->below, task->ranks, MPI_INT64_T, MPI_SUM, task_comm(task));
    bool found = true;
    for (int r = 0; r < task->ranks; r++) {
        const int64_t guess = next_guess(split, r);
        found &= split->low[r] == split->high[r];
        if (split->below[r] <= split->place[r])
            split->low[r] = guess;
        if (split->below[r] >= split->place[r])
            split->high[r] = guess - (split->below[r] > split->place[r]);
    }
    return found;
}

/* Of this rank's keys, only those between a `low` and its `high` need be sorted, as long as smaller
 * keys come before them and larger ones after. */
static inline void split_exactly(const struct task *task, const struct split *split, int64_t *cuts)
{
    const double *keys = keys_of(task);
    const int64_t count = key_count(task);
    while (!bisect(task, split))
        continue;
    for (int r = 0; r < task->ranks; r++) {
        cuts[r] = count_below(keys, count, value_at(split->low[r]), false);
        split->ties[r] = count_below(keys, count, value_at(split->low[r]), true) - cuts[r];
    }
    MPI_Scan(split->ties, split->ties_so_far, task->ranks, MPI_INT64_T, MPI_SUM, task_comm(task));
    for (int r = 0; r < task->ranks; r++) {
        const int64_t missing = split->place[r] - split->below[r];
        cuts[r] += max64(0, split->ties[r] - max64(0, split->ties_so_far[r] - missing));
    }
    cuts[task->ranks] = count;
}

#endif
