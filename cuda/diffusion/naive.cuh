/* Queues one step of 03_naive.cu's kernel, from NOW to NEXT. */
#ifndef PARLAB_DIFFUSION_NAIVE_CUH
#define PARLAB_DIFFUSION_NAIVE_CUH

#include "launch.cuh"

void pl_launch_naive_diffusion(const task *task, dim3 block);

#endif
