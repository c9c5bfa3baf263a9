/* The diffusion tile kernel, compiled for AVX2. */
#ifdef __x86_64__
#include "kernels/simd_avx2.h"

#include "kernels/diffusion_tile.h"
#endif
