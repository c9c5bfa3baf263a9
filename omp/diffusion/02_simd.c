/* Vector instructions, and memory that is near the thread that uses it.
 *
 * What changed: `omp simd` promises that the cells of a row are independent, and the row loop is
 * compiled for each instruction set, so one instruction updates up to 16 cells. The schedule is
 * static, so a thread keeps its rows, and `first_touch` has the same threads write the grids first.
 * Linux puts a page on the memory of the socket that first writes it.
 * What limits it: memory bandwidth. Every step moves both grids through the bus, 8 to 12 bytes for
 * 5 flops, and no arithmetic can hide that. */
#include "problems/diffusion/diffusion.h"

static ALWAYS_INLINE void step_row(const float *now, float *next, int64_t nx)
{
#pragma omp simd
    for (int64_t x = 1; x < nx - 1; x++)
        next[x] = diffuse(&now[x], nx);
}
ISA_CLONES(step_row, (const float *now, float *next, int64_t nx), (now, next, nx));

static void run(struct task *task)
{
    const int64_t nx = task->size[X], ny = task->size[Y];
    for (int64_t step = 0; step < task->steps; step++) {
        const float *now = task->array[NOW].data;
        float *next = task->array[NEXT].data;
#pragma omp parallel for schedule(static)
        for (int64_t y = 1; y < ny - 1; y++)
            step_row_for[task->isa](&now[y * nx], &next[y * nx], nx);
        swap_grids(task, 1);
    }
}

VARIANT(omp, diffusion, simd) = {
    .name = "simd",
    .idea = "vectorised rows, first touched by the thread that updates them",
    .run = run,
    .exact = true,
    .threaded = true,
    .per_isa = true,
    .first_touch = true,
};
