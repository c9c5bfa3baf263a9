/* The sort kernels, compiled for AVX-512. */
#ifdef __x86_64__
#include "kernels/keys_avx512.h"

#include "kernels/sort_serial.h"
#endif
