/* The matmul kernels, compiled for NEON. gemm_portable.c explains each word. */
#ifdef __aarch64__
#include <arm_neon.h>

#include "core/isa.h"

#define SIMD_NAME(f) f##_neon
#define SIMD_TARGET
typedef float64x2_t vec;
enum { VECTORS = 4, COLUMNS = 6 }; /* 24 of the 32 registers; A takes 4 more, and B 3 */

static ALWAYS_INLINE vec multiply_add(vec a, vec b, vec sum)
{
    return vfmaq_f64(sum, a, b);
}

/* NEON multiplies by one lane of a register, so B needs no broadcasts, and loads in pairs. */
static ALWAYS_INLINE double of_sliver(const double *b, int64_t j)
{
    return vld1q_f64(b + j - j % 2)[j % 2];
}

static ALWAYS_INLINE vec load_some(const double *from, int64_t count)
{
    return count > 1 ? vld1q_f64(from) : (vec){*from, 0};
}

static ALWAYS_INLINE void store_some(double *to, vec v, int64_t count)
{
    if (count > 1)
        vst1q_f64(to, v);
    else
        *to = v[0];
}

static ALWAYS_INLINE vec alternate_lanes(vec a, vec b, bool odd)
{
    return odd ? vuzp2q_f64(a, b) : vuzp1q_f64(a, b);
}

#include "kernels/gemm/gemm_kernels.h"
#endif
