/* The diffusion tile kernel, compiled for NEON. */
#ifdef __aarch64__
#include "kernels/simd_neon.h"

#include "kernels/diffusion_tile.h"
#endif
