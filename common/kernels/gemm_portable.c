/* The matmul kernels in the vector extension of GCC and Clang, which compiles anywhere. */
#include "core/isa.h"

#define SIMD_NAME(f) f##_portable
#define SIMD_TARGET
typedef double vec __attribute__((vector_size(16), may_alias));
enum { VECTORS = 2, COLUMNS = 4 }; /* half of 16 registers, as products need room too */

static ALWAYS_INLINE vec multiply_add(vec a, double b, vec sum)
{
    return a * b + sum;
}

#include "kernels/gemm_tile.h"
