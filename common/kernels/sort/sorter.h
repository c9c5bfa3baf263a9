/* The phases of the tuned sort on one process's threads. omp/sort/04_tuned.c has the picture. */
#ifndef PARLAB_SORTER_H
#define PARLAB_SORTER_H

#include "core/memory.h"
#include "problems/sort/sort.h"

enum {
    SORT_BUFFER_KEYS = 2048, /* with as many at home, they fit the L1 cache */
    WORTH_A_SCAN = 64,       /* fewer keys are sorted without asking whether they need it */
    MOST_BUCKETS = 2048,
    SAMPLES_PER_BUCKET = 16,
};

enum { KNOB_BLOCK };
/* clang-format off */
#define SORTER_KNOBS {{"block", 65536, 64, 1 << 24, "keys dealt at a time, and in a bucket"}}
/* clang-format on */

/* Bucket b has the keys from floor[b] up to, but not including, floor[b + 1]. */
struct buckets {
    int count;
    const double *floor;
};

struct sort_kernels {
    void (*sort)(double *keys, int64_t count, double *buffer);
    /* Copies keys in bucket order. Given starts[0], it fills in up to starts[buckets->count]. */
    void (*deal)(double *to, const double *from, int64_t count, const struct buckets *buckets,
                 int64_t *starts, double *buffer);
    /* These two, and deal(), may be given NaNs. Those are dealt to the last bucket. */
    bool (*is_ascending)(const double *keys, int64_t count);
    bool (*has_nan)(const double *keys, int64_t count);
};
extern const struct sort_kernels ISA_NAMES(pl_sort_kernels);

struct sorter {
    const struct sort_kernels *kernels;
    enum isa isa;
    int threads, most_buckets;
    int64_t block;
    double *buffers; /* SORT_BUFFER_KEYS for each thread */
    double *copy, *sample, *floors;
    int64_t *starts;
};

/* Pieces of the sorter's copy, each in bucket order. */
struct dealt {
    struct buckets buckets;
    int64_t pieces;
    int64_t *starts; /* [pieces][buckets.count + 1] */
};

static inline int64_t *piece_starts(const struct dealt *dealt, int64_t piece)
{
    return dealt->starts + piece * (dealt->buckets.count + 1);
}

int pl_most_buckets(const struct task *task);

/* Plans for the task's keys on all its ranks, and takes its memory from the arena. */
struct sorter pl_sorter(const struct task *task, struct arena *arena);

/* All the phases, for keys that are on this process alone. NaNs go last. */
void pl_sort(const struct sorter *sorter, double *keys, int64_t count);
/* The same for up to SORT_BUFFER_KEYS, which need no plan. */
void pl_sort_small(enum isa isa, double *keys, int64_t count);

/* Chooses buckets from the first SAMPLES_PER_BUCKET * most_buckets keys of sorter->sample. */
struct buckets pl_choose_buckets(const struct sorter *sorter);
struct dealt pl_deal(const struct sorter *sorter, struct buckets buckets, const double *keys,
                     int64_t count);
/* How many dealt keys are in the buckets before this one. */
int64_t pl_bucket_start(const struct dealt *dealt, int bucket);
/* Puts each bucket's runs together, and sorts those that are `wanted`, or all if that is NULL. */
void pl_collect(const struct sorter *sorter, const struct dealt *dealt, double *keys,
                const bool *wanted);

#endif
