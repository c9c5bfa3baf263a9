/* cuda/library/mpm.cu, in three dimensions. */
#define DIMS 3
#include "mpm.cu"
