/* The last kernel of 04_tuned.cu: a block sorts a bucket in shared memory.
 *
 * A bucket covers a narrow range of values, so its keys are usually spread almost evenly between
 * its two splitters. A key's value therefore predicts its position. One counting sort, with more
 * bins than keys, leaves each key in a bin with only one or two others to compare with. If the keys
 * are clustered instead, or the bucket is too large, the block uses merge.cuh. */
#ifndef PARLAB_SORT_FINISH_CUH
#define PARLAB_SORT_FINISH_CUH

#include "merge.cuh"
#include "scan.cuh"

namespace finishing
{

constexpr int THREADS = 512, KEYS_PER_THREAD = 8;
constexpr int CAPACITY = THREADS * KEYS_PER_THREAD, BINS = CAPACITY;
/* Blocks on one multiprocessor. At compute capability 7.5, it can hold only 1,024 threads. */
#if __CUDA_ARCH__ == 750
constexpr int BLOCKS_PER_SM = 2;
#else
constexpr int BLOCKS_PER_SM = 3;
#endif
constexpr int MERGE_KEYS_PER_THREAD = KEYS_PER_THREAD | 1;
constexpr int LONGEST_BIN = 32; /* up to this size, a bin is sorted by comparing all pairs */

struct SharedStorage {
    alignas(16) unsigned bins[BINS];
    union {
        double staged[CAPACITY];
        Key ordered[CAPACITY];
        unsigned warp_totals[WARP];
    };
};

/* Maps a key to a bin, linearly, so that a larger key never gets an earlier bin. */
struct BinMap {
    double lower, scale;

    /* Adding 2^52 rounds to an integer and leaves it in the low bits. A conversion costs more. */
    __device__ unsigned bin_of(double key) const
    {
        return __double2loint(fma(key - lower, scale, 0x1p52));
    }

    __device__ bool is_usable() const
    {
        return scale > 0 && scale < INFINITY;
    }
};

static __device__ BinMap map_between(double lower, double upper)
{
    return {lower, (BINS - 1) / (upper - lower)};
}

/* For a bucket that lacks a splitter at either end. */
static __device__ __forceinline__ BinMap map_of_keys(Key *shared, const double *keys, int count)
{
    Key least = LAST_KEY, greatest = 0;
#pragma unroll 1
    for (int i = threadIdx.x; i < count; i += THREADS)
        least = min(least, ordered(keys[i])), greatest = max(greatest, ordered(keys[i]));
    for (int apart = WARP / 2; apart > 0; apart /= 2) {
        least = min(least, __shfl_xor_sync(~0u, least, apart));
        greatest = max(greatest, __shfl_xor_sync(~0u, greatest, apart));
    }
    if (threadIdx.x % WARP == 0)
        shared[threadIdx.x] = least, shared[threadIdx.x + 1] = greatest;
    __syncthreads();
#pragma unroll 2
    for (int i = 0; i < THREADS; i += WARP)
        least = min(least, shared[i]), greatest = max(greatest, shared[i + 1]);
    __syncthreads();
    return map_between(value_of(least), value_of(greatest));
}

/* A prefix sum. Each bin then holds its start in the high bits, and its count in the low bits. */
static __device__ __forceinline__ void scan_bins(SharedStorage &shared)
{
    uint4 *mine = (uint4 *)shared.bins + threadIdx.x * (KEYS_PER_THREAD / 4);
    unsigned sum = 0;
#pragma unroll
    for (int i = 0; i < KEYS_PER_THREAD / 4; i++) {
        const uint4 counts = mine[i];
        sum += counts.x + counts.y + counts.z + counts.w;
    }
    unsigned start = exclusive_scan(sum, shared.warp_totals);
    const auto next = [&start](unsigned count) {
        start += count;
        return (start - count) << RANK_BITS | count;
    };
#pragma unroll
    for (int i = 0; i < KEYS_PER_THREAD / 4; i++) {
        const uint4 counts = mine[i];
        mine[i] = uint4{next(counts.x), next(counts.y), next(counts.z), next(counts.w)};
    }
}

/* A counting sort into `staged`. */
static __device__ __forceinline__ void scatter_to_bins(SharedStorage &shared, const double *from,
                                                       int count, BinMap map)
{
    const int mine = keys_in_thread<THREADS>(count);
    double keys[KEYS_PER_THREAD];
    unsigned slot[KEYS_PER_THREAD];
#pragma unroll
    for (int i = 0; i < KEYS_PER_THREAD; i++)
        keys[i] = i < mine ? from[threadIdx.x + i * THREADS] : 0;
#pragma unroll
    for (int i = 0; i < KEYS_PER_THREAD / 4; i++)
        ((uint4 *)shared.bins)[threadIdx.x + i * THREADS] = uint4{};
    __syncthreads();
#pragma unroll
    for (int i = 0; i < KEYS_PER_THREAD; i++)
        slot[i] = map.bin_of(keys[i]);
    rank_keys(shared.bins, slot, mine);
    __syncthreads();
    scan_bins(shared);
    __syncthreads();
#pragma unroll
    for (int i = 0; i < KEYS_PER_THREAD; i++)
        if (i < mine)
            shared
                .staged[(shared.bins[slot[i] >> RANK_BITS] >> RANK_BITS) + (slot[i] & RANK_MASK)] =
                keys[i];
    __syncthreads();
}

/* Writes each key to its sorted position, which it finds by comparing the key with the others in
 * its bin. Equal keys keep their order. A bin with more than LONGEST_BIN keys is copied unsorted,
 * which is right only if all its keys are equal. Returns whether the whole bucket is now sorted. */
static __device__ __forceinline__ bool sort_within_bins(const SharedStorage &shared, double *to,
                                                        int count, BinMap map)
{
    bool sorted = true;
#pragma unroll 1
    for (int i = threadIdx.x; i < count; i += THREADS) {
        const double key = shared.staged[i];
        const unsigned bin = shared.bins[map.bin_of(key)];
        const int start = bin >> RANK_BITS, length = bin & RANK_MASK;
        int position = i;
        if (length > LONGEST_BIN) {
            sorted &= key == shared.staged[start];
        } else {
#pragma unroll 1
            for (int j = start; j < start + length - 1; j++) {
                const double other = shared.staged[j + (j >= i)];
                position += j >= i ? other < key : -(other > key);
            }
        }
        to[position] = key;
    }
    return __syncthreads_and(sorted);
}

/* If `starts` is null, all the keys are one bucket. */
struct Buckets {
    double *keys, *buffer;
    int64_t count;
    const double *splitters;
    const int64_t *starts;
};

/* With FEW buckets, the slowest decides the time. It then pays to find the range of the first and
 * the last, although that takes more registers. */
template <bool FEW>
static __global__ __launch_bounds__(THREADS, FEW ? 2 : BLOCKS_PER_SM) void sort_buckets(Buckets all)
{
    __shared__ SharedStorage shared;
    int64_t count = all.count;
    BinMap map = {};
    if (all.starts) {
        const int64_t first = all.starts[blockIdx.x];
        const double lower = all.splitters[blockIdx.x], upper = all.splitters[blockIdx.x + 1];
        count = all.starts[blockIdx.x + 1] - first;
        /* A bucket that can hold only one value is already sorted. */
        if (lower == INFINITY || upper == nextafter(lower, (double)INFINITY))
            return;
        all.keys += first, all.buffer += first;
        map = map_between(lower, upper);
    }
    if (FEW && count <= CAPACITY && !map.is_usable())
        map = map_of_keys(shared.ordered, all.keys, count);
    if (count <= CAPACITY && map.is_usable()) {
        scatter_to_bins(shared, all.keys, count, map);
        if (sort_within_bins(shared, all.keys, count, map))
            return;
    }
    merge_sort<MERGE_KEYS_PER_THREAD, THREADS, CAPACITY>(all.keys, all.buffer, count,
                                                         shared.ordered);
}

} // namespace finishing

#endif
