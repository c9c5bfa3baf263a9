/* The diffusion tile kernel, compiled for any CPU. */
#include "kernels/simd_portable.h"

#include "kernels/diffusion_tile.h"
