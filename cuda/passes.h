/* The steps that the tuned stencils take in one pass over a large grid. */
#ifndef PARLAB_CUDA_PASSES_H
#define PARLAB_CUDA_PASSES_H

enum { DIFFUSION_PASS = 12, JACOBI_PASS = 4 };

#endif
