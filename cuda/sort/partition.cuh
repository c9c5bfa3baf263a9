/* The kernels of one level of 04_tuned.cu: every segment of the keys is split `ways` ways. */
#ifndef PARLAB_SORT_PARTITION_CUH
#define PARLAB_SORT_PARTITION_CUH

#include <math.h>

#include "splitters.cuh"
#include "tally.cuh"

namespace partitioning
{

/* GPUs before compute capability 7 give a block only 48 KiB of shared memory. */
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
constexpr int KEYS_EACH = 4;
#else
constexpr int KEYS_EACH = 8;
#endif
constexpr int THREADS = 512, TILE = THREADS * KEYS_EACH;
static_assert(THREADS == MOST_WAYS + 1, "each way has a thread of its own");

/* A segment is `stride` consecutive buckets of the last level. */
struct Level {
    const double *from;
    double *to;
    int64_t count, span; /* keys in all, and for a block */
    int ways, segments, stride;
    const double *floors;
    int64_t *starts; /* of the buckets that begin a segment; the first level sets up its own */
    unsigned long long *cursors; /* for each way of each segment: its count, then its next place */
};

/* The last segment that starts at or before a place. Each round asks THREADS of them at once. */
static __device__ int segment_at(const Level &level, int64_t place)
{
    int first = 0;
    for (int count = level.segments; count > 1;) {
        const int step = (count + THREADS - 1) / THREADS, mine = threadIdx.x * step;
        const bool reached = mine < count && level.starts[(first + mine) * level.stride] <= place;
        const int skipped = (__syncthreads_count(reached) - 1) * step;
        first += skipped;
        count = min(step, count - skipped);
    }
    return first;
}

/* Calls work(segment, first, end, guide) for each segment in this block's span. */
template <typename Work>
__device__ __forceinline__ void for_each_piece(const Level &level, Splitters &splitters, Work work)
{
    const int64_t end = min(level.count, (blockIdx.x + 1) * level.span);
    for (int64_t first = blockIdx.x * level.span, next; first < end; first = next) {
        const int segment = segment_at(level, first);
        next = level.segments == 1 ? end : min(end, level.starts[(segment + 1) * level.stride]);
        work(segment, first, next,
             splitters.load(level.floors + segment * level.stride, level.stride / level.ways,
                            level.ways));
    }
}

/* Returns how many keys the tile at `first` has. */
static __device__ __forceinline__ int load_tile(const Level &level, int64_t first, int64_t end,
                                                double (&keys)[KEYS_EACH])
{
    const int count = max((int64_t)0, min(end - first, (int64_t)TILE));
    const double *from = level.from + first + threadIdx.x;
#pragma unroll
    for (int i = 0; i < KEYS_EACH; i++)
        keys[i] = i < own_share<THREADS>(count) ? from[i * THREADS] : 0;
    return count;
}

static __global__ __launch_bounds__(THREADS, 2) void count_ways(Level level)
{
    __shared__ Splitters splitters;
    __shared__ unsigned counts[SLOTS];
    unsigned &own = counts[slot_of(threadIdx.x)];
    own = 0;
    for_each_piece(level, splitters, [&](int segment, int64_t first, int64_t end, Guide guide) {
        for (; first < end; first += TILE) {
            double keys[KEYS_EACH];
            unsigned slot[KEYS_EACH];
            const int mine = own_share<THREADS>(load_tile(level, first, end, keys));
            splitters.find(guide, level.ways, keys, slot);
#pragma unroll
            for (int i = 0; i < KEYS_EACH; i++)
                if (i < mine)
                    atomicAdd(&counts[slot[i]], 1);
        }
        __syncthreads();
        if (own)
            atomicAdd(&level.cursors[segment * level.ways + threadIdx.x], own);
        own = 0;
    });
}

/* A block for each segment. */
static __global__ __launch_bounds__(THREADS) void place_ways(Level level)
{
    __shared__ unsigned long long totals[WARP];
    const int way = threadIdx.x, index = blockIdx.x * level.ways + way;
    const bool first_level = level.segments == 1;
    const int64_t start = (first_level ? 0 : level.starts[blockIdx.x * level.stride]) +
                          sum_before(way < level.ways ? level.cursors[index] : 0, totals);
    if (way < level.ways)
        level.cursors[index] = start;
    if (first_level ? way <= level.ways : way > 0 && way < level.ways)
        level.starts[index * (level.stride / level.ways)] = start;
}

struct Shelf {
    Splitters splitters;
    double staged[TILE];
    int64_t shift[SLOTS]; /* from a key's place in `staged` to its place in memory */
    unsigned counts[SLOTS], totals[WARP];
    unsigned short offset[SLOTS], slot[TILE];
};

/* A tile is put in order in shared memory, so that each way's keys leave as one coalesced run. The
 * sort need not be stable, so a tile takes its runs' places with an atomic, in any order. */
static __global__ __launch_bounds__(THREADS, 2) void move_keys(Level level)
{
    extern __shared__ double shared_keys[];
    Shelf &shelf = *(Shelf *)shared_keys;
    const int way = threadIdx.x, own = slot_of(way);
    shelf.counts[own] = 0;
    for_each_piece(
        level, shelf.splitters, [&](int segment, int64_t first, int64_t end, Guide guide) {
            double keys[KEYS_EACH];
            for (int count = load_tile(level, first, end, keys); count > 0;) {
                const int mine = own_share<THREADS>(count);
                unsigned slot[KEYS_EACH];
                shelf.splitters.find(guide, level.ways, keys, slot);
                take_tickets(shelf.counts, slot, mine);
                __syncthreads();

                const unsigned run = way < level.ways ? shelf.counts[own] : 0;
                const int64_t place =
                    run ? atomicAdd(&level.cursors[segment * level.ways + way], run) : 0;
                const unsigned offset = sum_before(run, shelf.totals);
                if (run)
                    shelf.counts[own] = 0, shelf.offset[own] = offset;
                __syncthreads();
#pragma unroll
                for (int i = 0; i < KEYS_EACH; i++)
                    if (i < mine) {
                        const int at =
                            shelf.offset[slot[i] >> TICKET_BITS] + (slot[i] & TICKET_MASK);
                        shelf.staged[at] = keys[i];
                        shelf.slot[at] = slot[i] >> TICKET_BITS;
                    }
                count =
                    load_tile(level, first += TILE, end, keys); /* arrives while this one leaves */
                if (run)
                    shelf.shift[own] = place - offset;
                __syncthreads();
                double *to = level.to + threadIdx.x;
#pragma unroll
                for (int i = 0, at = threadIdx.x; i < KEYS_EACH; i++, at += THREADS)
                    if (i < mine)
                        to[shelf.shift[shelf.slot[at]] + i * THREADS] = shelf.staged[at];
            }
        });
}

} // namespace partitioning

#endif
