/* The definition of the right answer. */
#include "problems/diffusion/diffusion.h"

static void run(struct task *task)
{
    const int64_t nx = task->size[X], ny = task->size[Y];
    for (int64_t step = 0; step < task->steps; step++) {
        const float *now = task->array[NOW].data;
        float *next = task->array[NEXT].data;
        for (int64_t y = 1; y < ny - 1; y++)
            for (int64_t x = 1; x < nx - 1; x++)
                next[y * nx + x] = diffuse(&now[y * nx + x], nx);
        swap_grids(task, 1);
    }
}

VARIANT(seq, diffusion, reference) = {
    .name = "reference",
    .idea = "the sequential loop that defines the right answer",
    .run = run,
    .exact = true,
};
