/* The sort kernels, compiled for NEON. */
#ifdef __aarch64__
#include "kernels/keys_neon.h"

#include "kernels/sort_serial.h"
#endif
