/* The reference loop and one pragma.
 *
 * Why it works: a step reads only NOW and writes only NEXT, so its rows are independent. The
 * barrier that ends the `parallel for` keeps the steps in order.
 * What limits it: each instruction updates a single cell. */
#include "problems/diffusion/diffusion.h"

static void run(struct task *task)
{
    const int64_t nx = task->size[X], ny = task->size[Y];
    for (int64_t step = 0; step < task->steps; step++) {
        const float *now = task->array[NOW].data;
        float *next = task->array[NEXT].data;
#pragma omp parallel for
        for (int64_t y = 1; y < ny - 1; y++)
            for (int64_t x = 1; x < nx - 1; x++)
                next[y * nx + x] = diffuse(&now[y * nx + x], nx);
        swap_grids(task, 1);
    }
}

VARIANT(omp, diffusion, naive) = {
    .name = "naive",
    .idea = "a parallel for over the rows",
    .run = run,
    .exact = true,
    .threaded = true,
};
