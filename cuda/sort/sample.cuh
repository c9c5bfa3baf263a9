/* The kernels of 04_tuned.cu that take a sample of the keys, and choose the splitters from it. */
#ifndef PARLAB_SORT_SAMPLE_CUH
#define PARLAB_SORT_SAMPLE_CUH

#include <math.h>

#include "kernels/sort/sample_place.h"
#include "problems/sort/quicksort.h"

static __global__ void take_sample(double *sample, int64_t samples, const double *keys,
                                   int64_t count)
{
    const int64_t i = blockIdx.x * (int64_t)blockDim.x + threadIdx.x;
    if (i < samples)
        sample[i] = keys[sample_place(count, samples, i)];
}

/* Takes every `oversampling`-th key of the sorted sample as a splitter. If that key is in a run of
 * equal keys, the splitter moves to the nearer end of the run. A run that contains two or more
 * splitters then has one at each end, so its value gets a bucket of its own. It also clears the
 * first level's counts, which saves a launch. */
static __global__ void choose_splitters(double *splitters, int buckets, const double *sample,
                                        int oversampling, unsigned long long *counts)
{
    const int64_t b = blockIdx.x * (int64_t)blockDim.x + threadIdx.x;
    if (b < buckets)
        counts[b] = 0;
    if (b == 0) {
        splitters[0] = -INFINITY;
        splitters[buckets - 1] = NAN;
    } else if (b < buckets - 1) {
        const double *cut = sample + b * oversampling, key = *cut;
        int before = 0, after = 1;
        while (before < oversampling - (b == 1) && cut[-before - 1] == key)
            before++;
        while (after < oversampling && cut[after] == key)
            after++;
        splitters[b] = before < after    ? key
                       : key == INFINITY ? NAN
                                         : nextafter(key, (double)INFINITY);
    }
}

#endif
