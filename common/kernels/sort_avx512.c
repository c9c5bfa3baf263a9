/* The sort kernels, compiled for AVX-512. */
#include "kernels/keys_avx512.h"

#include "kernels/sort_serial.h"
