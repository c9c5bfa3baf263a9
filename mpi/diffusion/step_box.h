/* The arithmetic of the first three rungs, which differ only in how they communicate. */
#ifndef PARLAB_MPI_STEP_BOX_H
#define PARLAB_MPI_STEP_BOX_H

#include "problems/diffusion/diffusion.h"

/* One step, from NOW to NEXT, of those cells of the box that change. */
static inline void step_box(const struct task *task, struct box box)
{
    box = box_meet(box, own_interior(task));
    const int64_t width = box_extent(box, X), stride = array_stride(&task->array[NOW], Y);
    for (int64_t y = box.lo[Y]; y < box.hi[Y]; y++) {
        const float *now = array_at(&task->array[NOW], box.lo[X], y, 0);
        float *next = array_at(&task->array[NEXT], box.lo[X], y, 0);
#pragma omp simd
        for (int64_t x = 0; x < width; x++)
            next[x] = diffuse(&now[x], stride);
    }
}

#endif
