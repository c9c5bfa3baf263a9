/* The two phases of the tuned sort, with the same buckets on every rank.
 *
 * The first deals a rank's keys into the buckets. Most buckets then belong to one rank as a whole.
 * Only a bucket that a boundary between ranks falls in is sorted at once, so that split.h can cut
 * it at exactly the right key. The second phase sorts the others, on the ranks that got them.
 *
 *     buckets   | 0 | 1 | 2 | 3 | 4 | 5 | 6 | 7 | 8 |
 *     ranks     |    0     :      1      :    2     |      2 and 6 are sorted first */
#ifndef PARLAB_SORT_SHARED_BUCKETS_H
#define PARLAB_SORT_SHARED_BUCKETS_H

#include "algorithms/groups.h"
#include "algorithms/split.h"
#include "kernels/sort/sorter.h"

struct shared_buckets {
    struct sorter sorter;
    struct buckets buckets;
    struct split split;
    int64_t *bucket_starts; /* in the sorted whole */
    bool *on_boundary;
    int most_own;        /* buckets that reach into one rank's share, with a wide margin */
    int64_t *own_starts; /* of those buckets, in what came from each rank */
};

struct shared_buckets pl_shared_buckets_in(struct arena *arena, const struct task *task, int parts);

/* Reorders this rank's keys, so that keys cuts[g] to cuts[g + 1] - 1 are group g's. Collective. */
void pl_partition_keys(const struct task *task, struct shared_buckets *shared,
                       const struct groups *groups, int64_t *cuts);

/* Sorts sorter.copy into the task's keys. What came from rank r starts there at arrived[r]. */
void pl_finish_buckets(const struct task *task, const struct shared_buckets *shared,
                       const int64_t *arrived);

#endif
