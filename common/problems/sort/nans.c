/* The one place where sorting on a CPU meets NaNs. */
#include <math.h>

#include "problems/sort/quicksort.h"

int64_t pl_nans_last(double *keys, int64_t count, int threads)
{
    double nans = 0; /* a sum of the keys' own type vectorises on any CPU */
    (void)threads;
#pragma omp parallel for simd num_threads(threads) if (parallel : count > CHUNK_CELLS) reduction(+ : nans)
    for (int64_t i = 0; i < count; i++)
        nans += isnan(keys[i]) ? 1.0 : 0.0;

    const int64_t numbers = count - (int64_t)nans;
    for (int64_t front = 0, back = numbers; back < count; back++)
        if (!isnan(keys[back])) {
            while (!isnan(keys[front]))
                front++;
            swap_keys(&keys[front], &keys[back]);
        }
    return numbers;
}
