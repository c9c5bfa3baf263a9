/* Diffusion with OpenACC. With copy=1, the grids cross the bus at every step. */
#include "problems/diffusion/diffusion.h"
#include "stopwatch.h"

enum { KNOB_COPY };

/* Inside a data region, these clauses find the grids present, and copy nothing. */
static void take_step(const float *now, float *next, int64_t nx, int64_t ny)
{
#pragma acc parallel loop gang copyin(now[0:nx*ny]) copy(next[0:nx*ny])
    for (int64_t y = 1; y < ny - 1; y++) {
#pragma acc loop vector
        for (int64_t x = 1; x < nx - 1; x++) {
            const int64_t i = y * nx + x;
            next[i] = 0.2f * (now[i] + now[i - 1] + now[i + 1] + now[i - nx] + now[i + nx]);
        }
    }
}

static void run(struct task *task)
{
    const int64_t nx = task->size[X], ny = task->size[Y];
    if (nx < 3 || ny < 3)
        return;
    float *a = task->array[NOW].data, *b = task->array[NEXT].data;
#pragma acc data copy(a[0:nx*ny], b[0:nx*ny]) if (!task->knob[KNOB_COPY])
    {
        pl_stopwatch_start();
        for (int64_t step = 0; step < task->steps; step++) {
            take_step(task->array[NOW].data, task->array[NEXT].data, nx, ny);
            swap_grids(task, 1);
        }
        pl_stopwatch_stop();
    }
}

VARIANT(acc, diffusion, student) = {
    .name = "student",
    .idea = "a gang for each row, in one data region",
    .run = run,
    .knobs = {{"copy", 0, 0, 1, "1: the grids go to the GPU and back at every step"}},
};
