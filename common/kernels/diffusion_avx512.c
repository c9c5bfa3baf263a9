/* The diffusion tile kernel, compiled for AVX-512. */
#ifdef __x86_64__
#include "kernels/simd_avx512.h"

#include "kernels/diffusion_tile.h"
#endif
