#include "algorithms/rounds.h"

#include <string.h>

struct rounds pl_rounds_in(struct arena *arena, const struct task *task, int slots)
{
    const int64_t ranks = task->ranks, buckets = pl_most_buckets(task);
    /* With the sorter's sample, hardly any bucket is 2.5 times as large as the mean. */
    struct rounds rounds = {slots, ceil_div(task->size[X], buckets) * 5 / 2};
    if (!slots)
        return rounds;
    rounds.outbox = CARVE(arena, double, slots *rounds.room);
    rounds.spare = CARVE(arena, double, rounds.room);
    rounds.counts = CARVE(arena, int64_t, ranks * buckets);
    rounds.starts = CARVE(arena, int64_t, buckets + 1);
    rounds.buckets_of = CARVE(arena, struct span, ranks);
    rounds.requests = CARVE(arena, MPI_Request, (slots + 1) * ranks);
    return rounds;
}

/* What the steps below share. */
struct work {
    const struct task *task;
    const struct rounds *rounds;
    const struct sorter *sorter;
    const struct dealt *dealt;
};

static int64_t *counts_of(const struct work *w, int rank)
{
    return w->rounds->counts + (int64_t)rank * w->dealt->buckets.count;
}

/* The bucket that a rank gets in a round, or -1. */
static int bucket_for(const struct work *w, int rank, int round)
{
    const struct span span = w->rounds->buckets_of[rank];
    return round >= 0 && round < span.count ? span.first + round : -1;
}

static int64_t keys_for(const struct work *w, int rank, int round)
{
    const int bucket = bucket_for(w, rank, round);
    return bucket < 0 || rank == w->task->rank ? 0 : counts_of(w, w->task->rank)[bucket];
}

static bool on_boundary(const struct work *w, int bucket)
{
    const int64_t *start = &w->rounds->starts[bucket], first = first_key(w->task);
    return start[0] < first || start[1] > first + key_count(w->task);
}

/* Tells every rank how large all the parts are, and returns the number of rounds. */
static int plan(const struct work *w, const int64_t *firsts)
{
    const int ranks = w->task->ranks, buckets = w->dealt->buckets.count;
    int64_t *mine = counts_of(w, w->task->rank), *starts = w->rounds->starts;
    for (int b = 0; b < buckets; b++)
        mine[b] = pl_bucket_start(w->dealt, b + 1) - pl_bucket_start(w->dealt, b);
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_INT64_T, w->rounds->counts, buckets, MPI_INT64_T,
                  task_comm(w->task));
    starts[0] = 0;
    for (int b = 0; b < buckets; b++) {
        starts[b + 1] = starts[b];
        for (int r = 0; r < ranks; r++)
            starts[b + 1] += counts_of(w, r)[b];
    }
    int longest = 0;
    for (int r = 0, first = 0; r < ranks; r++) {
        while (first < buckets && starts[first + 1] <= firsts[r])
            first++;
        int end = first;
        while (firsts[r] < firsts[r + 1] && starts[end] < firsts[r + 1])
            end++;
        w->rounds->buckets_of[r] = (struct span){first, end - first};
        longest = (int)max64(longest, end - first);
    }
    return longest;
}

static bool fits(const struct work *w, int round)
{
    const int64_t *starts = w->rounds->starts, room = w->rounds->room;
    const int own = bucket_for(w, w->task->rank, round);
    int64_t leaving = 0;
    for (int r = 0; r < w->task->ranks; r++)
        leaving += keys_for(w, r, round);
    return leaving <= room &&
           (own < 0 || !on_boundary(w, own) || starts[own + 1] - starts[own] <= room);
}

/* Waits for the messages that a slot had before, and returns their requests. */
static MPI_Request *empty_slot(const struct work *w, int slot)
{
    MPI_Request *requests = w->rounds->requests + (int64_t)slot * w->task->ranks;
    for (int r = 0; r < w->task->ranks; r++)
        MPI_Wait(&requests[r], MPI_STATUS_IGNORE);
    return requests;
}

static void send_round(const struct work *w, int round)
{
    const int slot = round % w->rounds->slots;
    MPI_Request *requests = empty_slot(w, slot);
    double *next = w->rounds->outbox + slot * w->rounds->room;
    for (int r = 0; r < w->task->ranks; r++) {
        const int64_t count = keys_for(w, r, round);
        if (!count)
            continue;
        pl_gather_bucket(w->sorter, w->dealt, bucket_for(w, r, round), next);
        pl_isend_doubles(next, count, r, task_comm(w->task), &requests[r]);
        next += count;
    }
}

static void receive_and_sort(const struct work *w, int bucket)
{
    const struct task *task = w->task;
    const int64_t start = w->rounds->starts[bucket] - first_key(task); /* among this rank's keys */
    double *keys = on_boundary(w, bucket) ? w->rounds->spare : keys_of(task) + start;
    MPI_Request *requests = empty_slot(w, w->rounds->slots);
    int64_t count = 0;
    for (int r = 0; r < task->ranks; count += counts_of(w, r++)[bucket])
        if (r == task->rank)
            pl_gather_bucket(w->sorter, w->dealt, bucket, keys + count);
        else if (counts_of(w, r)[bucket])
            pl_irecv_doubles(keys + count, counts_of(w, r)[bucket], r, task_comm(task),
                             &requests[r]);
    empty_slot(w, w->rounds->slots);
    w->sorter->kernels->sort(keys, count, w->sorter->buffers);
    if (on_boundary(w, bucket)) {
        const int64_t from = max64(0, start), to = min64(key_count(task), start + count);
        memcpy(keys_of(task) + from, keys + (from - start), (to - from) * sizeof *keys);
    }
}

bool pl_sort_in_rounds(const struct task *task, const struct rounds *rounds,
                       const struct sorter *sorter, const struct dealt *dealt,
                       const int64_t *firsts)
{
    if (!rounds->slots)
        return false;
    const struct work w = {task, rounds, sorter, dealt};
    const int count = plan(&w, firsts), ahead = rounds->slots - 1;
    int suitable = sorter->threads == 1;
    for (int round = 0; round < count; round++)
        suitable = suitable && fits(&w, round);
    MPI_Allreduce(MPI_IN_PLACE, &suitable, 1, MPI_INT, MPI_LAND, task_comm(task));
    if (!suitable)
        return false;

    for (int i = 0; i < (rounds->slots + 1) * task->ranks; i++)
        rounds->requests[i] = MPI_REQUEST_NULL;
    for (int round = 0; round < count + rounds->slots; round++) { /* the last ones only wait */
        send_round(&w, round);
        const int bucket = bucket_for(&w, task->rank, round - ahead);
        if (bucket >= 0)
            receive_and_sort(&w, bucket);
    }
    return true;
}
