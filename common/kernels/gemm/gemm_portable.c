/* The matmul kernels in the vector extension of GCC and Clang, which compiles anywhere. */
#include <stdint.h>

#include "core/isa.h"

#define SIMD_NAME(f) f##_portable
#define SIMD_TARGET
typedef double vec __attribute__((vector_size(16)));
enum { VECTORS = 2, COLUMNS = 4 }; /* half of 16 registers, as products need room too */

static ALWAYS_INLINE vec multiply_add(vec a, vec b, vec sum)
{
    return a * b + sum;
}

/* Column j of one term of a packed sliver of B. */
static ALWAYS_INLINE double of_sliver(const double *b, int64_t j)
{
    return b[j];
}

/* The first `count` lanes, from 1 to all. The others load as 0, and their memory is not touched. */
static ALWAYS_INLINE vec load_some(const double *from, int64_t count)
{
    return (vec){from[0], count > 1 ? from[1] : 0};
}

static ALWAYS_INLINE void store_some(double *to, vec v, int64_t count)
{
    to[0] = v[0];
    if (count > 1)
        to[1] = v[1];
}

/* The even or the odd lanes of `a` followed by `b`. */
static ALWAYS_INLINE vec alternate_lanes(vec a, vec b, bool odd)
{
    return (vec){a[odd], b[odd]};
}

#include "kernels/gemm/gemm_kernels.h"
