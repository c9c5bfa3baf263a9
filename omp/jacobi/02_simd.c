/* Vectorised rows and first touch, as in omp/diffusion/02_simd.c.
 *
 * What limits it: memory bandwidth, and worse than in 2-D. A cell is read again one and two planes
 * later, and once three planes outgrow the cache, each of those reads goes to a slower level. */
#include "problems/jacobi/jacobi.h"

ISA_CLONES(relax_row,
           (const float *now, float *next, int64_t count, int64_t row, int64_t plane, float weight),
           (now, next, count, row, plane, weight));

static void run(struct task *task)
{
    const int64_t nx = task->size[X], ny = task->size[Y], nz = task->size[Z];
    for (int64_t step = 0; step < task->steps; step++) {
        const float *now = task->array[NOW].data;
        float *next = task->array[NEXT].data;
#pragma omp parallel for collapse(2) schedule(static)
        for (int64_t z = 1; z < nz - 1; z++)
            for (int64_t y = 1; y < ny - 1; y++) {
                const int64_t i = (z * ny + y) * nx + 1;
                relax_row_for[task->isa](&now[i], &next[i], nx - 2, nx, nx * ny, weight_of(task));
            }
        swap_grids(task, 1);
    }
}

VARIANT(omp, jacobi, simd) = {
    .name = "simd",
    .idea = "vectorised rows, first touched by the thread that updates them",
    .run = run,
    .exact = true,
    .threaded = true,
    .per_isa = true,
    .first_touch = true,
};
