/* The last kernel of 04_tuned.cu: a block sorts a bucket in shared memory.
 *
 * A bucket is so narrow a slice of the input that its keys are nearly uniform between its two
 * splitters. So a key's value says almost where it belongs: one counting sort into more bins than
 * there are keys leaves it with one or two neighbours to be compared with. Where the keys cluster
 * instead, or the bucket is too large, the block falls back on merge.cuh. */
#ifndef PARLAB_SORT_FINISH_CUH
#define PARLAB_SORT_FINISH_CUH

#include "merge.cuh"
#include "tally.cuh"

namespace finishing
{

constexpr int THREADS = 512, KEYS_EACH = 8, ROOM = THREADS * KEYS_EACH, BINS = ROOM;
/* On a multiprocessor, which at compute capability 7.5 has room for only 1,024 threads. */
#if __CUDA_ARCH__ == 750
constexpr int BLOCKS = 2;
#else
constexpr int BLOCKS = 3;
#endif
constexpr int MERGED_EACH = KEYS_EACH | 1;
constexpr int LONGEST_BIN = 32; /* whose keys are all compared with each other */

struct Shelf {
    alignas(16) unsigned bins[BINS];
    union {
        double staged[ROOM];
        Key ordered[ROOM];
        unsigned totals[WARP];
    };
};

/* Maps a bucket's keys onto the bins, in order. */
struct Ruler {
    double floor, scale;

    /* Adding 2^52 leaves the whole part in the low bits, at less cost than a conversion. */
    __device__ unsigned bin_of(double key) const
    {
        return __double2loint(fma(key - floor, scale, 0x1p52));
    }
};

/* Turns each bin's count into its start, shifted up, with the count below. */
static __device__ __forceinline__ void place_bins(Shelf &shelf)
{
    uint4 *mine = (uint4 *)shelf.bins + threadIdx.x * (KEYS_EACH / 4);
    unsigned sum = 0;
#pragma unroll
    for (int i = 0; i < KEYS_EACH / 4; i++) {
        const uint4 counts = mine[i];
        sum += counts.x + counts.y + counts.z + counts.w;
    }
    unsigned start = sum_before(sum, shelf.totals);
    const auto next = [&start](unsigned count) {
        start += count;
        return (start - count) << TICKET_BITS | count;
    };
#pragma unroll
    for (int i = 0; i < KEYS_EACH / 4; i++) {
        const uint4 counts = mine[i];
        mine[i] = uint4{next(counts.x), next(counts.y), next(counts.z), next(counts.w)};
    }
}

/* A counting sort into `staged`. */
static __device__ __forceinline__ void fill_bins(Shelf &shelf, const double *from, int count,
                                                 Ruler ruler)
{
    const int mine = own_share<THREADS>(count);
    double keys[KEYS_EACH];
    unsigned slot[KEYS_EACH];
#pragma unroll
    for (int i = 0; i < KEYS_EACH; i++)
        keys[i] = i < mine ? from[threadIdx.x + i * THREADS] : 0;
#pragma unroll
    for (int i = 0; i < KEYS_EACH / 4; i++)
        ((uint4 *)shelf.bins)[threadIdx.x + i * THREADS] = uint4{};
    __syncthreads();
#pragma unroll
    for (int i = 0; i < KEYS_EACH; i++)
        slot[i] = ruler.bin_of(keys[i]);
    take_tickets(shelf.bins, slot, mine);
    __syncthreads();
    place_bins(shelf);
    __syncthreads();
#pragma unroll
    for (int i = 0; i < KEYS_EACH; i++)
        if (i < mine)
            shelf.staged[(shelf.bins[slot[i] >> TICKET_BITS] >> TICKET_BITS) +
                         (slot[i] & TICKET_MASK)] = keys[i];
    __syncthreads();
}

/* Writes each key after those of its bin that are smaller, or equal and earlier. A long bin is
 * written as it is. Returns whether all of those had only one value. */
static __device__ __forceinline__ bool empty_bins(const Shelf &shelf, double *to, int count,
                                                  Ruler ruler)
{
    bool sorted = true;
#pragma unroll 1
    for (int i = threadIdx.x; i < count; i += THREADS) {
        const double key = shelf.staged[i];
        const unsigned bin = shelf.bins[ruler.bin_of(key)];
        const int start = bin >> TICKET_BITS, length = bin & TICKET_MASK;
        int place = i;
        if (length > LONGEST_BIN) {
            sorted &= key == shelf.staged[start];
        } else {
#pragma unroll 1
            for (int j = start; j < start + length - 1; j++) {
                const double other = shelf.staged[j + (j >= i)];
                place += j >= i ? other < key : -(other > key);
            }
        }
        to[place] = key;
    }
    return __syncthreads_and(sorted);
}

/* Without `starts`, all the keys are one bucket. */
struct Buckets {
    double *keys, *spare;
    int64_t count;
    const double *floors;
    const int64_t *starts;
};

static __global__ __launch_bounds__(THREADS, BLOCKS) void sort_buckets(Buckets all)
{
    __shared__ Shelf shelf;
    int64_t count = all.count;
    Ruler ruler = {};
    if (all.starts) {
        const int64_t first = all.starts[blockIdx.x];
        const double floor = all.floors[blockIdx.x], ceiling = all.floors[blockIdx.x + 1];
        count = all.starts[blockIdx.x + 1] - first;
        if (floor == INFINITY || ceiling == nextafter(floor, (double)INFINITY))
            return;
        all.keys += first, all.spare += first;
        ruler = {floor, (BINS - 1) / (ceiling - floor)};
    }
    if (count <= ROOM && ruler.scale > 0 && ruler.scale < INFINITY) {
        fill_bins(shelf, all.keys, count, ruler);
        if (empty_bins(shelf, all.keys, count, ruler))
            return;
    }
    merge_sort<MERGED_EACH, THREADS, ROOM>(all.keys, all.spare, count, shelf.ordered);
}

} // namespace finishing

#endif
