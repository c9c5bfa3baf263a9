/* The matmul kernels, compiled for AVX2. gemm_portable.c explains each word. */
#ifdef __x86_64__
#include <immintrin.h>
#include <stdint.h>

#include "core/isa.h"

#define SIMD_NAME(f) f##_avx2
#define SIMD_TARGET TARGET_AVX2
typedef __m256d vec;
enum { VECTORS = 2, COLUMNS = 6 }; /* 12 of the 16 registers */

SIMD_TARGET static ALWAYS_INLINE vec multiply_add(vec a, vec b, vec sum)
{
    return _mm256_fmadd_pd(a, b, sum);
}

static ALWAYS_INLINE double of_sliver(const double *b, int64_t j)
{
    return b[j];
}

SIMD_TARGET static ALWAYS_INLINE __m256i first_lanes(int64_t count)
{
    return _mm256_cmpgt_epi64(_mm256_set1_epi64x(count), _mm256_setr_epi64x(0, 1, 2, 3));
}

SIMD_TARGET static ALWAYS_INLINE vec load_some(const double *from, int64_t count)
{
    return _mm256_maskload_pd(from, first_lanes(count));
}

SIMD_TARGET static ALWAYS_INLINE void store_some(double *to, vec v, int64_t count)
{
    _mm256_maskstore_pd(to, first_lanes(count), v);
}

SIMD_TARGET static ALWAYS_INLINE vec alternate_lanes(vec a, vec b, bool odd)
{
    return _mm256_permute4x64_pd(odd ? _mm256_unpackhi_pd(a, b) : _mm256_unpacklo_pd(a, b), 0xd8);
}

#include "kernels/gemm/gemm_kernels.h"
#endif
