/* One level of 04_tuned.cu: every segment of the keys is partitioned into `ways` smaller ones. As
 * in a radix sort, there are three kernels: count_keys, scan_counts and scatter_keys. */
#ifndef PARLAB_SORT_PARTITION_CUH
#define PARLAB_SORT_PARTITION_CUH

#include <math.h>

#include "scan.cuh"
#include "splitters.cuh"

namespace partitioning
{

/* GPUs before compute capability 8 may give a block only 48 KiB of shared memory. */
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
constexpr int KEYS_PER_THREAD = 4;
#else
constexpr int KEYS_PER_THREAD = 10;
#endif
constexpr int THREADS = 512, TILE = THREADS * KEYS_PER_THREAD;
static_assert(THREADS == MOST_WAYS + 1, "each way has a thread of its own");

/* The first level has one segment, which holds all the keys. Each segment will end up as `stride`
 * consecutive buckets. */
struct Level {
    const double *from;
    double *to;
    int64_t count, span; /* keys in total, and for one block */
    int ways, segments, stride;
    const double *splitters;
    /* Where each bucket starts. Each level fills in the entries for the segments that it makes. */
    int64_t *starts;
    /* One for each way of each segment: first its count, and later its next output position. */
    unsigned long long *cursors;
    int64_t room; /* in `to`. Wrong guesses (guess.cuh) must not lead outside it */

    /* The rest is optional. */
    double *copy;        /* count_keys also copies the keys to here */
    const int64_t *gaps; /* how much later than its start each segment is in `from` */
    const int *wanted;   /* scatter_keys does nothing if this is 0 */
};

/* Returns the last segment that starts at or before `position`. This is like a binary search, but
 * each round tests THREADS segments at once. */
static __device__ int segment_at(const Level &level, int64_t position)
{
    int first = 0;
    for (int count = level.segments; count > 1;) {
        const int step = (count + THREADS - 1) / THREADS, mine = threadIdx.x * step;
        const bool reached =
            mine < count && level.starts[(first + mine) * level.stride] <= position;
        const int skipped = (__syncthreads_count(reached) - 1) * step;
        first += skipped;
        count = min(step, count - skipped);
    }
    return first;
}

/* Calls work(segment, first, end, map) for each segment that has keys in this block's span. */
template <typename Work>
__device__ __forceinline__ void for_each_piece(const Level &level, Classifier &classifier,
                                               Work work)
{
    const int64_t end = min(level.count, (blockIdx.x + 1) * level.span);
    for (int64_t first = blockIdx.x * level.span, next; first < end; first = next) {
        const int segment = segment_at(level, first);
        next = level.segments == 1 ? end : min(end, level.starts[(segment + 1) * level.stride]);
        work(segment, first, next,
             classifier.load(level.splitters + segment * level.stride, level.stride / level.ways,
                             level.ways));
    }
}

/* Loads the tile that starts at `first`, and returns how many keys it has. */
static __device__ __forceinline__ int load_tile(const Level &level, int segment, int64_t first,
                                                int64_t end, double (&keys)[KEYS_PER_THREAD])
{
    const int count = max((int64_t)0, min(end - first, (int64_t)TILE));
    const double *from = level.from + (level.gaps ? level.gaps[segment] : 0) + first + threadIdx.x;
#pragma unroll
    for (int i = 0; i < KEYS_PER_THREAD; i++)
        keys[i] = i < keys_in_thread<THREADS>(count) ? from[i * THREADS] : 0;
    return count;
}

static __global__ __launch_bounds__(THREADS, 2) void count_keys(Level level)
{
    __shared__ Classifier classifier;
    __shared__ unsigned counts[SLOTS];
    unsigned &own = counts[padded(threadIdx.x)];
    own = 0;
    for_each_piece(level, classifier, [&](int segment, int64_t first, int64_t end, CellMap map) {
        for (; first < end; first += TILE) {
            double keys[KEYS_PER_THREAD];
            unsigned slot[KEYS_PER_THREAD];
            const int mine = keys_in_thread<THREADS>(load_tile(level, segment, first, end, keys));
#pragma unroll
            for (int i = 0; i < KEYS_PER_THREAD; i++)
                if (level.copy && i < mine)
                    level.copy[first + threadIdx.x + i * THREADS] = keys[i];
            classifier.classify(map, level.ways, keys, slot);
#pragma unroll
            for (int i = 0; i < KEYS_PER_THREAD; i++)
                if (i < mine)
                    atomicAdd(&counts[slot[i]], 1);
        }
        __syncthreads();
        if (own)
            atomicAdd(&level.cursors[segment * level.ways + threadIdx.x], own);
        own = 0;
    });
}

/* Turns the counts into output positions, with a block for each segment and a thread for each way.
 */
static __device__ int64_t place_ways(const Level &level, unsigned long long count)
{
    __shared__ unsigned long long warp_totals[WARP];
    const int way = threadIdx.x, index = blockIdx.x * level.ways + way;
    const bool first_level = level.segments == 1;
    const int64_t start = (first_level ? 0 : level.starts[blockIdx.x * level.stride]) +
                          exclusive_scan(count, warp_totals);
    if (way < level.ways)
        level.cursors[index] = start;
    if (first_level ? way <= level.ways : way > 0 && way < level.ways)
        level.starts[index * (level.stride / level.ways)] = start;
    return start;
}

static __global__ __launch_bounds__(THREADS) void scan_counts(Level level)
{
    const int way = threadIdx.x;
    place_ways(level, way < level.ways ? level.cursors[blockIdx.x * level.ways + way] : 0);
}

struct SharedStorage {
    Classifier classifier;
    double staged[TILE];
    int64_t shift[SLOTS]; /* from a key's index in `staged` to its index in the output */
    unsigned counts[SLOTS], warp_totals[WARP];
    unsigned short offset[SLOTS], slot[TILE];
};

/* A block first groups a tile's keys by way in shared memory, so that it can store each way's keys
 * as one coalesced run. The sort need not be stable, so tiles reserve space for their runs with an
 * atomic addition, in any order. */
static __global__ __launch_bounds__(THREADS, 2) void scatter_keys(Level level)
{
    extern __shared__ double dynamic_shared[];
    SharedStorage &shared = *(SharedStorage *)dynamic_shared;
    if (level.wanted && !*level.wanted)
        return;
    const int way = threadIdx.x, own = padded(way);
    shared.counts[own] = 0;
    for_each_piece(
        level, shared.classifier, [&](int segment, int64_t first, int64_t end, CellMap map) {
            double keys[KEYS_PER_THREAD];
            for (int count = load_tile(level, segment, first, end, keys); count > 0;) {
                const int mine = keys_in_thread<THREADS>(count);
                unsigned slot[KEYS_PER_THREAD];
                shared.classifier.classify(map, level.ways, keys, slot);
                rank_keys(shared.counts, slot, mine);
                __syncthreads();

                const unsigned run = way < level.ways ? shared.counts[own] : 0;
                const int64_t position =
                    run ? atomicAdd(&level.cursors[segment * level.ways + way], run) : 0;
                const unsigned offset = exclusive_scan(run, shared.warp_totals);
                if (run)
                    shared.counts[own] = 0, shared.offset[own] = offset;
                __syncthreads();
#pragma unroll
                for (int i = 0; i < KEYS_PER_THREAD; i++)
                    if (i < mine) {
                        const int at = shared.offset[slot[i] >> RANK_BITS] + (slot[i] & RANK_MASK);
                        shared.staged[at] = keys[i];
                        shared.slot[at] = slot[i] >> RANK_BITS;
                    }
                /* The next tile loads while this one is stored. */
                count = load_tile(level, segment, first += TILE, end, keys);
                if (run)
                    shared.shift[own] = min(position, level.room - run) - offset;
                __syncthreads();
                double *to = level.to + threadIdx.x;
#pragma unroll
                for (int i = 0, at = threadIdx.x; i < KEYS_PER_THREAD; i++, at += THREADS)
                    if (i < mine)
                        to[shared.shift[shared.slot[at]] + i * THREADS] = shared.staged[at];
            }
        });
}

} // namespace partitioning

#endif
