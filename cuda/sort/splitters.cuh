/* Finding which of a few hundred ways a key goes, from a table in shared memory. */
#ifndef PARLAB_SORT_SPLITTERS_CUH
#define PARLAB_SORT_SPLITTERS_CUH

#include <math.h>

#include "launch.cuh"

constexpr int MOST_WAYS = 511;

/* A binary search probes at multiples of large powers of two, which would all be in one bank. So
 * tables have a gap after every 16 ways, and a way goes by its slot in them. */
__host__ __device__ constexpr int slot_of(int way)
{
    return way + (way >> 4);
}
constexpr int SLOTS = slot_of(MOST_WAYS) + 1;

/* Cuts the splitters' range into equal cells. Where the input is smooth, no cell has two splitters,
 * and a key's cell leaves one comparison to make. Otherwise it takes a binary search. */
struct Guide {
    static constexpr int CELLS = 4096;
    double origin, scale;
    bool smooth;

    __device__ int cell_of(double key) const
    {
        return max(0, min(__double2int_rd((key - origin) * scale), CELLS - 1));
    }
};

struct Splitters {
    double floors[SLOTS]; /* NaN, which no key reaches, beyond the last way */
    unsigned short
        next_way[Guide::CELLS]; /* the first whose floor is in this cell or a later one */

    /* By the whole block, which has MOST_WAYS + 1 threads. Ends with a barrier. */
    __device__ Guide load(const double *from, int stride, int ways)
    {
        const auto floor_of = [=](int way) { return way < ways ? from[way * stride] : NAN; };
        const int way = threadIdx.x;
        const double floor = floor_of(way), before = floor_of(max(way - 1, 0));
        const double lowest = floor_of(1), highest = floor_of(ways - 2); /* the last may be NaN */
        floors[slot_of(way)] = floor;

        Guide guide = {lowest, (Guide::CELLS - 2) / (highest - lowest)};
        const int first = way == 1 ? 0 : isnan(before) ? Guide::CELLS : guide.cell_of(before) + 1;
        const int end = isnan(floor) ? Guide::CELLS : guide.cell_of(floor) + 1;
        guide.smooth = __syncthreads_and(guide.scale > 0 && guide.scale < INFINITY &&
                                         (way == 0 || isnan(floor) || first < end));
        for (int cell = first; guide.smooth && way > 0 && cell < end; cell++)
            next_way[cell] = way;
        __syncthreads();
        return guide;
    }

    /* A thread's keys are searched for together, so that their loads overlap. NaNs go the
     * last way. */
    template <int N>
    __device__ __forceinline__ void find(Guide guide, int ways, const double (&keys)[N],
                                         unsigned (&slot)[N]) const
    {
        if (guide.smooth) {
#pragma unroll
            for (int i = 0; i < N; i++) {
                const int next = next_way[guide.cell_of(keys[i])];
                slot[i] = slot_of(keys[i] >= floors[slot_of(next)] ? next : next - 1);
            }
        } else {
            search(ways, keys, slot);
        }
#pragma unroll
        for (int i = 0; i < N; i++)
            slot[i] = isnan(keys[i]) ? slot_of(ways - 1) : slot[i];
    }

    /* Counting in bytes leaves a load, a comparison and an addition for each step. */
    template <int N>
    __device__ __forceinline__ void search(int ways, const double (&keys)[N],
                                           unsigned (&slot)[N]) const
    {
        unsigned bytes[N] = {};
#pragma unroll
        for (int step = (MOST_WAYS + 1) / 2; step > 0; step /= 2) {
            if (step >= ways)
                continue;
#pragma unroll
            for (int i = 0; i < N; i++)
                if (keys[i] >= ((const double *)((const char *)floors + bytes[i]))[slot_of(step)])
                    bytes[i] += slot_of(step) * sizeof(double);
        }
#pragma unroll
        for (int i = 0; i < N; i++)
            slot[i] = bytes[i] / sizeof(double);
    }
};

#endif
