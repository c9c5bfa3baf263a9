/* The kernels of one instruction set. This is a template: each gemm_ISA.c defines the words that
 * gemm_portable.c explains, and then includes it. */
#include <string.h>

#include "kernels/gemm/gemm_part.h"
#include "kernels/simd/unrolled.h"

enum {
    LANES = sizeof(vec) / sizeof(double),
    ROWS = VECTORS * LANES,
    LINE = CACHE_LINE / sizeof(double),
};

SIMD_TARGET static ALWAYS_INLINE vec broadcast(double x)
{
    return x - (vec){0};
}

/* The first `count` lanes, from 1 to all. The others load as 0, and their memory is not touched. */
SIMD_TARGET static ALWAYS_INLINE vec load(const double *from, int64_t count)
{
    if (!__builtin_constant_p(count) || count < LANES)
        return load_some(from, count);
    vec v;
    memcpy(&v, from, sizeof v);
    return v;
}

SIMD_TARGET static ALWAYS_INLINE void store(double *to, vec v, int64_t count)
{
    if (!__builtin_constant_p(count) || count < LANES)
        store_some(to, v, count);
    else
        memcpy(to, &v, sizeof v);
}

#include "kernels/gemm/gemm_axpy.h"
#include "kernels/gemm/gemm_dots.h"
#include "kernels/gemm/gemm_pack.h"
#include "kernels/gemm/gemm_tile.h"

const struct gemm_kernels SIMD_NAME(pl_gemm_kernels) = {
    LANES, ROWS, COLUMNS, pack_a, pack_b, multiply_tiles, multiply_dots, multiply_axpy};
