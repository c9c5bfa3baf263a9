/* The Jacobi tile kernel, compiled for AVX-512. */
#include "kernels/simd_avx512.h"

#include "kernels/jacobi_tile.h"
