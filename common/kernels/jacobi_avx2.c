/* The Jacobi tile kernel, compiled for AVX2. */
#include "kernels/simd_avx2.h"

#include "kernels/jacobi_tile.h"
