/* The exchange and the second phase of the tuned sort, a bucket at a time.
 *
 * In round j, every rank sends each other rank what it has of that rank's j-th bucket. The parts
 * arrive in their final place, and are sorted while they are still in the cache. Sends run a few
 * rounds ahead, so that a rank rarely waits for another:
 *
 *     send    | 0 | 1 | 2 |   | 3 |   | 4 |
 *     sort                | 0 |   | 1 |   | 2 | ...
 *
 * A bucket that a boundary falls in goes to both ranks. Each sorts it, and keeps its own part. */
#ifndef PARLAB_SORT_ROUNDS_H
#define PARLAB_SORT_ROUNDS_H

#include "kernels/sort/sorter.h"
#include "ranks.h"

struct rounds {
    int slots;       /* rounds whose messages may be on their way; 0 if there are to be no rounds */
    int64_t room;    /* keys in a slot, and in `spare` */
    double *outbox;  /* [slots][room] */
    double *spare;   /* for a bucket on a boundary */
    int64_t *counts; /* [ranks][buckets] */
    int64_t *starts; /* of each bucket, in the sorted whole */
    struct span {
        int first, count;
    } * buckets_of;        /* each rank */
    MPI_Request *requests; /* [slots + 1][ranks]; the last are for receiving */
};

struct rounds pl_rounds_in(struct arena *arena, const struct task *task, int slots);

/* Sorts the dealt keys into the task's. Rank r's share starts at firsts[r]. It is collective, and
 * does nothing and returns false if a bucket is too large, or if a rank has several threads. */
bool pl_sort_in_rounds(const struct task *task, const struct rounds *rounds,
                       const struct sorter *sorter, const struct dealt *dealt,
                       const int64_t *firsts);

#endif
