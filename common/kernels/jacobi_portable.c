/* The Jacobi tile kernel, compiled for any CPU. */
#include "kernels/simd_portable.h"

#include "kernels/jacobi_tile.h"
