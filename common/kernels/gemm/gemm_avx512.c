/* The matmul kernels, compiled for AVX-512. gemm_portable.c explains each word. */
#ifdef __x86_64__
#include <immintrin.h>
#include <stdint.h>

#include "core/isa.h"

#define SIMD_NAME(f) f##_avx512
#define SIMD_TARGET TARGET_AVX512
typedef __m512d vec;
enum { VECTORS = 3, COLUMNS = 8 }; /* 24 of the 32 registers */

SIMD_TARGET static ALWAYS_INLINE vec multiply_add(vec a, vec b, vec sum)
{
    return _mm512_fmadd_pd(a, b, sum);
}

static ALWAYS_INLINE double of_sliver(const double *b, int64_t j)
{
    return b[j];
}

SIMD_TARGET static ALWAYS_INLINE vec load_some(const double *from, int64_t count)
{
    return _mm512_maskz_loadu_pd((1u << count) - 1, from);
}

SIMD_TARGET static ALWAYS_INLINE void store_some(double *to, vec v, int64_t count)
{
    _mm512_mask_storeu_pd(to, (1u << count) - 1, v);
}

SIMD_TARGET static ALWAYS_INLINE vec alternate_lanes(vec a, vec b, bool odd)
{
    return _mm512_permutex2var_pd(a, _mm512_setr_epi64(0, 2, 4, 6, 8, 10, 12, 14) + (int)odd, b);
}

#include "kernels/gemm/gemm_kernels.h"
#endif
