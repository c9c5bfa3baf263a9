/* The diffusion tile kernel, compiled for AVX2. */
#include "kernels/simd_avx2.h"

#include "kernels/diffusion_tile.h"
