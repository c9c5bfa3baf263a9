/* Diffusion on float[ny][nx]: each step, every interior cell becomes the mean of itself and its
 * four neighbours. */
#ifndef PARLAB_DIFFUSION_H
#define PARLAB_DIFFUSION_H

#include "problems/stencil.h"

/* The next value of a cell, in a grid whose rows are `stride` apart. Floating-point addition is
 * not associative: an exact variant adds in this order. */
HOST_AND_DEVICE static inline float diffuse(const float *cell, int64_t stride)
{
    return 0.2f * (cell[0] + cell[-1] + cell[1] + cell[-stride] + cell[stride]);
}

#endif
