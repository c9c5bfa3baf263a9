/* Doubles as unsigned integers in the same order. */
#ifndef PARLAB_SORT_ORDERED_CUH
#define PARLAB_SORT_ORDERED_CUH

#include "launch.cuh"

typedef unsigned long long Key;
constexpr Key SIGN_BIT = 1ull << 63, LAST_KEY = ~0ull, NANS_OF_ONE_SIGN = (1ull << 52) - 1;

/* The bits of positive doubles are in order already, and those of negative ones in reverse. The
 * subtraction wraps the negative NaNs round to the end, so every bit pattern has its place. */
static __device__ __forceinline__ Key ordered(double value)
{
    const long long bits = __double_as_longlong(value);
    return (bits ^ (bits >> 63 | SIGN_BIT)) - NANS_OF_ONE_SIGN;
}

static __device__ __forceinline__ double value_of(Key key)
{
    const long long flipped = key + NANS_OF_ONE_SIGN;
    return __longlong_as_double(flipped ^ (~flipped >> 63 | SIGN_BIT));
}

#endif
