/* Counting and adding up within a block. Every thread of the block must make these calls. */
#ifndef PARLAB_SORT_TALLY_CUH
#define PARLAB_SORT_TALLY_CUH

#include "launch.cuh"

/* The sum of the values of the threads before this one. It has one barrier; there must be another
 * before `totals` is used again. */
template <typename T>
__device__ __forceinline__ T sum_before(T value, T totals[WARP])
{
    const int lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
    const auto scan = [lane](T sum) {
#pragma unroll
        for (int distance = 1; distance < WARP; distance *= 2) {
            const T below = __shfl_up_sync(~0u, sum, distance);
            sum += lane >= distance ? below : 0;
        }
        return sum;
    };
    const T in_warp = scan(value);
    if (lane == WARP - 1)
        totals[warp] = in_warp;
    __syncthreads();
    return __shfl_sync(~0u, scan(lane < warp ? totals[lane] : 0), WARP - 1) + in_warp - value;
}

/* Lanes that add to one counter take turns, so sorted or repeated keys would slow a warp 32 times.
 * This says whether many share the first lane's counter. */
static __device__ __forceinline__ bool crowded(int counter)
{
    return __popc(__ballot_sync(~0u, counter == __shfl_sync(~0u, counter, 0))) > WARP / 4;
}

/* Counts a key, if it is present, and returns how many came before it. In a crowd, the first lane
 * counts for all that share its counter. It is present if any lane is. */
template <bool CROWDED>
__device__ __forceinline__ unsigned take_ticket(unsigned *counters, int counter, bool present)
{
    if (!CROWDED)
        return present ? atomicAdd(&counters[counter], 1) : 0;
    const int lane = threadIdx.x % WARP;
    const bool joins = (counter == __shfl_sync(~0u, counter, 0)) & present;
    const unsigned crowd = __ballot_sync(~0u, joins);
    unsigned ticket = 0;
    if (present && (lane == 0 || !joins))
        ticket = atomicAdd(&counters[counter], joins ? __popc(crowd) : 1);
    const unsigned first = __shfl_sync(~0u, ticket, 0);
    return joins ? first + __popc(crowd & ((1u << lane) - 1)) : ticket;
}

constexpr int TICKET_BITS = 16, TICKET_MASK = (1 << TICKET_BITS) - 1;

/* The same for each of a thread's keys, of which the first `present` are. Each slot comes with the
 * number of its counter, and leaves with that shifted up and its ticket below. */
template <int N>
__device__ __forceinline__ void take_tickets(unsigned *counters, unsigned (&slot)[N], int present)
{
    if (crowded(slot[0])) {
#pragma unroll
        for (int i = 0; i < N; i++)
            slot[i] = slot[i] << TICKET_BITS | take_ticket<true>(counters, slot[i], i < present);
    } else {
#pragma unroll
        for (int i = 0; i < N; i++)
            slot[i] = slot[i] << TICKET_BITS | take_ticket<false>(counters, slot[i], i < present);
    }
}

/* How many of `count` keys this thread has, when they are dealt round a block of THREADS. */
template <int THREADS>
__device__ __forceinline__ int own_share(int count)
{
    return (unsigned)(count + THREADS - 1 - threadIdx.x) / THREADS;
}

#endif
