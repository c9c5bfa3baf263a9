/* The arithmetic of the first two rungs, which differ only in how they communicate. */
#ifndef PARLAB_MPI_JACOBI_STEP_BOX_H
#define PARLAB_MPI_JACOBI_STEP_BOX_H

#include "problems/jacobi/jacobi.h"

/* One sweep, from NOW to NEXT, of those cells of the box that change. */
static inline void step_box(const struct task *task, struct box box)
{
    const struct array *now = &task->array[NOW], *next = &task->array[NEXT];
    box = box_meet(box, own_interior(task));
    FOR_ROWS (box, y, z)
        relax_row(array_at(now, box.lo[X], y, z), array_at(next, box.lo[X], y, z),
                  box_extent(box, X), array_stride(now, Y), array_stride(now, Z), weight_of(task));
}

#endif
