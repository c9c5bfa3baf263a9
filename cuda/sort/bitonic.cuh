/* A step of the bitonic network, for the first two rungs. */
#ifndef PARLAB_SORT_BITONIC_CUH
#define PARLAB_SORT_BITONIC_CUH

#include "launch.cuh"
#include "problems/sort/quicksort.h"

/* Orders one pair of a step: a key whose index lacks the bit `distance`, and the key that much
 * further on, or, to `mirror`, as far from the end of their group as it is from the start.
 * The smaller key always goes first. So keys beyond the end can be imagined as infinite: they would
 * never move, and any count works without padding. */
template <typename Index>
__device__ void order_pair(double *keys, Index count, Index pair, Index distance, bool mirror)
{
    const Index i = 2 * pair - (pair & (distance - 1));
    const Index j = i ^ (mirror ? 2 * distance - 1 : distance);
    if (j < count && keys[j] < keys[i])
        swap_keys(&keys[i], &keys[j]);
}

/* Queues one step on all the keys, in global memory. */
void pl_launch_bitonic_step(const task *task, int64_t distance, bool mirror);

#endif
