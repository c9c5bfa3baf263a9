/* The sort kernels, compiled for AVX2. */
#include "kernels/keys_avx2.h"

#include "kernels/sort_serial.h"
