#include "kernels/sort/sorter.h"

#include <math.h>
#include <string.h>

#include "core/fpmode.h"
#include "core/threads.h"
#include "kernels/simd/stream.h"
#include "kernels/sort/sample_place.h"
#include "problems/sort/quicksort.h"

enum {
    SHORTEST_RUN = 32,      /* keys of one block in one bucket, on average */
    BUCKETS_PER_WORKER = 8, /* so that the last to finish is not far behind */
    RUNS_AHEAD = 2,
    BLOCKS_WITHOUT_DEALING = 64, /* on one thread, which deals only to save passes through memory */
    KEYS_FOR_A_THREAD = 4096,    /* with fewer, it would take more time than it saves */
    FEWEST_SHARED = 1 << 14, /* keys; with fewer, dealing costs more than all the threads save */
    IN_CACHE = 1 << 20,      /* so many keys stay in the last cache, on most CPUs */
};

static const struct sort_kernels *const kernels_of[ISA_COUNT] = ISA_TABLE(&pl_sort_kernels);

/* On one process, a short input gets shorter blocks, so that its threads have one each. */
static int64_t block_of(const struct task *task)
{
    const int64_t most = task->knob[KNOB_BLOCK];
    if (task->ranks > 1 || task->threads == 1)
        return most;
    const int64_t n = max64(1, task->size[X]),
                  threads = n < FEWEST_SHARED ? 1 : min64(task->threads, n / KEYS_FOR_A_THREAD);
    return min64(most, ceil_div(n, threads * ceil_div(n, threads * most)));
}

int pl_most_buckets(const struct task *task)
{
    const int64_t block = block_of(task), n = task->size[X];
    /* Every rank must reach the same number, even if their threads differ. */
    const int64_t workers = task->ranks > 1 ? 4 * (int64_t)task->ranks : task->threads;
    const int64_t wanted = max64(n / block, BUCKETS_PER_WORKER * workers);
    const int64_t largest_sample = n / task->ranks / 16;
    const int64_t most = min64(block / SHORTEST_RUN, largest_sample / SAMPLES_PER_BUCKET);
    return (int)max64(1, min64(min64(wanted, most), MOST_BUCKETS));
}

struct sorter pl_sorter(const struct task *task, struct arena *arena)
{
    const int64_t block = block_of(task), capacity = pl_key_capacity(task);
    struct sorter sorter = {
        .kernels = kernels_of[task->isa],
        .isa = task->isa,
        .threads = (int)max64(1, min64(task->threads, (capacity + block / 2) / block)),
        .most_buckets = pl_most_buckets(task),
        .block = block,
    };
    sorter.copy = CARVE(arena, double, capacity);
    sorter.buffers = CARVE(arena, double, sorter.threads *SORT_BUFFER_KEYS);
    sorter.sample = CARVE(arena, double, sorter.most_buckets *SAMPLES_PER_BUCKET);
    sorter.floors = CARVE(arena, double, sorter.most_buckets);
    sorter.starts = CARVE(arena, int64_t, ceil_div(capacity, block) * (sorter.most_buckets + 1));
    return sorter;
}

static double *own_buffer(const struct sorter *sorter)
{
    return sorter->buffers + omp_get_thread_num() * (int64_t)SORT_BUFFER_KEYS;
}

/* Unlike the scan for order, the scan for NaNs must read every key. So it comes second. */
static void sort_with_nans(const struct sort_kernels *kernels, double *keys, int64_t count,
                           double *buffer)
{
    if (count < WORTH_A_SCAN || !kernels->is_ascending(keys, count))
        kernels->sort(keys, kernels->has_nan(keys, count) ? pl_nans_last(keys, count, 1) : count,
                      buffer);
}

/* A value that comes up twice gets a bucket to itself, which then needs no sorting. */
struct buckets pl_choose_buckets(const struct sorter *sorter)
{
    double *floor = sorter->floors, previous = floor[0] = -INFINITY;
    int count = 1;
    sorter->kernels->sort(sorter->sample, sorter->most_buckets * (int64_t)SAMPLES_PER_BUCKET,
                          sorter->buffers);
    for (int64_t b = 1; b < sorter->most_buckets; b++) {
        const double splitter = sorter->sample[b * SAMPLES_PER_BUCKET];
        floor[count] = splitter == previous ? nextafter(splitter, INFINITY) : splitter;
        count += floor[count] > floor[count - 1];
        previous = splitter;
    }
    return (struct buckets){count, floor};
}

static bool holds_one_value(struct buckets buckets, int b)
{
    return b + 1 < buckets.count && buckets.floor[b + 1] == nextafter(buckets.floor[b], INFINITY);
}

struct dealt pl_deal(const struct sorter *sorter, struct buckets buckets, const double *keys,
                     int64_t count)
{
    const struct dealt dealt = {buckets, ceil_div(count, sorter->block), sorter->starts};
#pragma omp parallel num_threads(sorter->threads)
    {
        const fenv_t callers_mode = fp_enter();
#pragma omp for schedule(dynamic) nowait
        for (int64_t piece = 0; piece < dealt.pieces; piece++) {
            int64_t *starts = piece_starts(&dealt, piece);
            const int64_t first = starts[0] = piece * sorter->block;
            const int64_t length = min64(sorter->block, count - first);
            sorter->kernels->deal(sorter->copy + first, keys + first, length, &buckets, starts,
                                  own_buffer(sorter));
        }
        fp_leave(&callers_mode);
    }
    return dealt;
}

/* Where a piece's run of a bucket goes: after the earlier buckets, and the earlier pieces' runs. */
static int64_t run_place(const struct dealt *dealt, int bucket, int64_t piece)
{
    int64_t place = 0;
    for (int64_t i = 0; i < dealt->pieces; i++)
        place += piece_starts(dealt, i)[bucket + (i < piece)] - piece_starts(dealt, i)[0];
    return place;
}

int64_t pl_bucket_start(const struct dealt *dealt, int bucket)
{
    return run_place(dealt, bucket, 0);
}

/* Copies a bucket's runs from pieces `first` to `end - 1`, and returns how many keys they had. A
 * run is too short for the hardware's prefetcher to get going. */
static int64_t gather(const struct sorter *sorter, const struct dealt *dealt, int bucket,
                      int64_t first, int64_t end, double *to, bool to_be_sorted)
{
    enum { LINE_KEYS = CACHE_LINE / sizeof(double), MOST_PREFETCHED = 32 * LINE_KEYS };
    int64_t count = 0;
    for (int64_t piece = first; piece < end; piece++) {
        const int64_t *run = piece_starts(dealt, piece) + bucket;
        const int64_t *ahead = piece_starts(dealt, min64(piece + RUNS_AHEAD, end - 1)) + bucket;
        for (int64_t i = ahead[0]; i < min64(ahead[1], ahead[0] + MOST_PREFETCHED); i += LINE_KEYS)
            __builtin_prefetch(sorter->copy + i, 0, 2);
        if (to_be_sorted || dealt->pieces * sorter->block <= IN_CACHE)
            memcpy(to + count, sorter->copy + run[0], (run[1] - run[0]) * sizeof *to);
        else
            pl_stream(sorter->isa, to + count, sorter->copy + run[0],
                      (run[1] - run[0]) * sizeof *to);
        count += run[1] - run[0];
    }
    return count;
}

void pl_collect(const struct sorter *sorter, const struct dealt *dealt, double *keys,
                const bool *wanted)
{
#pragma omp parallel num_threads(sorter->threads)
    {
        const fenv_t callers_mode = fp_enter();
        /* A bucket of one value may hold most of the keys, so all threads share its copying. */
        for (int b = 0; b < dealt->buckets.count; b++) {
            if (!holds_one_value(dealt->buckets, b))
                continue;
#pragma omp for schedule(dynamic) nowait
            for (int part = 0; part < sorter->threads; part++) {
                const int64_t first = dealt->pieces * part / sorter->threads;
                gather(sorter, dealt, b, first, dealt->pieces * (part + 1) / sorter->threads,
                       keys + run_place(dealt, b, first), false);
            }
        }
#pragma omp for schedule(dynamic) nowait
        for (int b = 0; b < dealt->buckets.count; b++) {
            if (holds_one_value(dealt->buckets, b))
                continue;
            const bool sorting = !wanted || wanted[b];
            double *bucket = keys + pl_bucket_start(dealt, b);
            const int64_t count = gather(sorter, dealt, b, 0, dealt->pieces, bucket, sorting);
            if (sorting && b == dealt->buckets.count - 1)
                sort_with_nans(sorter->kernels, bucket, count, own_buffer(sorter));
            else if (sorting)
                sorter->kernels->sort(bucket, count, own_buffer(sorter));
        }
        pl_end_streaming();
        fp_leave(&callers_mode);
    }
}

static bool is_ascending(const struct sorter *sorter, const double *keys, int64_t count)
{
    bool ascending = true;
#pragma omp parallel num_threads(sorter->threads) reduction(&& : ascending)
    {
        const fenv_t callers_mode = fp_enter();
#pragma omp for nowait
        for (int64_t i = 0; i < count; i += sorter->block)
            ascending = ascending && sorter->kernels->is_ascending(
                                         keys + i, min64(sorter->block + 1, count - i));
        fp_leave(&callers_mode);
    }
    return ascending;
}

void pl_sort(const struct sorter *sorter, double *keys, int64_t count)
{
    if (count <= (sorter->threads > 1 ? 1 : BLOCKS_WITHOUT_DEALING) * sorter->block) {
        sort_with_nans(sorter->kernels, keys, count, sorter->buffers);
        return;
    }
    const int64_t samples = sorter->most_buckets * (int64_t)SAMPLES_PER_BUCKET;
    for (int64_t i = 0; i < samples; i++) {
        const double key = keys[sample_place(count, samples, i)];
        sorter->sample[i] = isnan(key) ? INFINITY : key;
    }
    if (sorter->kernels->is_ascending(sorter->sample, samples) && is_ascending(sorter, keys, count))
        return;
    const struct dealt dealt = pl_deal(sorter, pl_choose_buckets(sorter), keys, count);
    pl_collect(sorter, &dealt, keys, NULL);
}

void pl_sort_small(enum isa isa, double *keys, int64_t count)
{
    _Alignas(CACHE_LINE) double buffer[SORT_BUFFER_KEYS];
    const fenv_t callers_mode = fp_enter();
    sort_with_nans(kernels_of[isa], keys, count, buffer);
    fp_leave(&callers_mode);
}
