/* The Jacobi tile kernel, compiled for NEON. */
#ifdef __aarch64__
#include "kernels/simd_neon.h"

#include "kernels/jacobi_tile.h"
#endif
