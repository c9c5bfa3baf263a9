/* The kernel of 04_registers.cu, which the tuned variant falls back on. */
#ifndef PARLAB_MATMUL_REGISTERS_CUH
#define PARLAB_MATMUL_REGISTERS_CUH

#include "launch.cuh"
#include "problems/matmul/matmul.h"

void pl_launch_register_tiles(const product &p, cudaStream_t stream);

#endif
