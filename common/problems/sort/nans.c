/* The one place where sorting on a CPU meets NaNs. */
#include <string.h>

#include "problems/sort/quicksort.h"

/* By its bits, which cannot trap on a signalling NaN. */
static inline int64_t is_nan(const double *key)
{
    const uint64_t infinity = UINT64_C(0x7ff) << 52;
    uint64_t bits;
    memcpy(&bits, key, sizeof bits);
    return (int64_t)((infinity - (bits & INT64_MAX)) >> 63);
}

int64_t pl_nans_last(double *keys, int64_t count, int threads)
{
    int64_t nans = 0;
    (void)threads;
#pragma omp parallel for num_threads(threads) if (count > CHUNK_CELLS) reduction(+ : nans)
    for (int64_t i = 0; i < count; i++)
        nans += is_nan(&keys[i]);

    const int64_t numbers = count - nans;
    for (int64_t front = 0, back = numbers; back < count; back++)
        if (!is_nan(&keys[back])) {
            while (!is_nan(&keys[front]))
                front++;
            swap_keys(&keys[front], &keys[back]);
        }
    return numbers;
}
