/* The definition of the right answer. */
#include "problems/jacobi/jacobi.h"

static void run(struct task *task)
{
    const int64_t nx = task->size[X], ny = task->size[Y], nz = task->size[Z];
    const float weight = weight_of(task);
    for (int64_t step = 0; step < task->steps; step++) {
        const float *now = task->array[NOW].data;
        float *next = task->array[NEXT].data;
        for (int64_t z = 1; z < nz - 1; z++)
            for (int64_t y = 1; y < ny - 1; y++)
                for (int64_t x = 1; x < nx - 1; x++) {
                    const int64_t i = (z * ny + y) * nx + x;
                    next[i] = relax(&now[i], nx, nx * ny, weight);
                }
        swap_grids(task, 1);
    }
}

VARIANT(seq, jacobi, reference) = {
    .name = "reference",
    .idea = "the sequential loop that defines the right answer",
    .run = run,
    .exact = true,
};
