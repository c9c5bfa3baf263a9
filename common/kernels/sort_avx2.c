/* The sort kernels, compiled for AVX2. */
#ifdef __x86_64__
#include "kernels/keys_avx2.h"

#include "kernels/sort_serial.h"
#endif
