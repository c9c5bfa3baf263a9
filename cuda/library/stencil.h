/* A stencil's steps on the caller's field, with as little as possible around the kernels.
 *
 * A pass goes from one grid to another, so an odd number of them ends in the workspace. To copy
 * that back costs nearly a pass. A short run on a large grid therefore has a spare grid to turn in:
 *
 *     field -> NEXT -> field -> NEXT -> SPARE -> field */
#ifndef PARLAB_CUDA_LIBRARY_STENCIL_H
#define PARLAB_CUDA_LIBRARY_STENCIL_H

#include "library/plan.h"

/* Declares the arrays that the plan needs beside its two grids. */
void pl_declare_gpu_stencil(parlab_plan *plan);
/* Returns whether the plan had a spare grid. Without it, the plan is only slower. */
bool pl_drop_spare_grid(parlab_plan *plan);
void pl_queue_stencil(parlab_plan *plan, const struct operands *operands);
float pl_largest_change_of_plan(parlab_plan *plan);

#endif
