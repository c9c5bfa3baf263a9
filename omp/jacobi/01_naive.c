/* The reference loop and one pragma.
 *
 * Why it works: a sweep reads only NOW and writes only NEXT. `collapse(2)` shares out rows rather
 * than planes, so that a grid with few planes still keeps every thread busy.
 * What limits it: each instruction updates a single cell. */
#include "problems/jacobi/jacobi.h"

static void run(struct task *task)
{
    const int64_t nx = task->size[X], ny = task->size[Y], nz = task->size[Z];
    const float weight = weight_of(task);
    for (int64_t step = 0; step < task->steps; step++) {
        const float *now = task->array[NOW].data;
        float *next = task->array[NEXT].data;
#pragma omp parallel for collapse(2)
        for (int64_t z = 1; z < nz - 1; z++)
            for (int64_t y = 1; y < ny - 1; y++)
                for (int64_t x = 1; x < nx - 1; x++) {
                    const int64_t i = (z * ny + y) * nx + x;
                    next[i] = relax(&now[i], nx, nx * ny, weight);
                }
        swap_grids(task, 1);
    }
}

VARIANT(omp, jacobi, naive) = {
    .name = "naive",
    .idea = "a parallel for over the rows of every plane",
    .run = run,
    .exact = true,
    .threaded = true,
};
