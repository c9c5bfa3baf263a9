/* The diffusion tile kernel, compiled for AVX-512. */
#include "kernels/simd_avx512.h"

#include "kernels/diffusion_tile.h"
