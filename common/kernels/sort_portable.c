/* The sort kernels, compiled for any CPU. */
#include "kernels/keys_portable.h"

#include "kernels/sort_serial.h"
