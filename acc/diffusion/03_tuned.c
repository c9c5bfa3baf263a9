/* The loops mapped to the GPU by hand.
 *
 * What changed: we choose the number of gangs, which CUDA calls blocks, and of their vector lanes.
 * The lanes run along x, so their accesses coalesce. A lane computes four cells of a column before
 * it stores any. So it has several loads under way at once, and its cells share some loads and one
 * division. With `async`, the host queues the next step while this one runs. That is off, because
 * under GCC 12 queueing a step takes longer than waiting for it.
 * What limits it: memory. Each step still reads and writes the whole grid. */
#include <openacc.h>

#include "problems/diffusion/diffusion.h"
#include "stopwatch.h"

enum { KNOB_WIDTH, KNOB_ASYNC };
enum { ROWS = 4, LANES = 128 };

HOST_AND_DEVICE static inline void step_column(const float *from, float *to, int64_t nx,
                                               int64_t rows_left)
{
    if (rows_left < ROWS) {
        for (int row = 0; row < rows_left; row++)
            to[row * nx] = diffuse(&from[row * nx], nx);
        return;
    }
    float value[ROWS];
    for (int row = 0; row < ROWS; row++)
        value[row] = diffuse(&from[row * nx], nx);
    for (int row = 0; row < ROWS; row++)
        to[row * nx] = value[row];
}

static void queue_step(const float *from, float *to, int64_t nx, int64_t ny, int64_t width,
                       int queue)
{
    const int gangs = (int)min64(ceil_div(nx * ceil_div(ny, ROWS), width), INT32_MAX);
    /* x begins at 0, not 1, so that a warp's cells begin a cache line. */
#pragma acc parallel loop collapse(2) gang vector num_gangs(gangs) vector_length(LANES)            \
    async(queue) present(from[0:nx*ny], to[0:nx*ny])
    for (int64_t y = 1; y < ny - 1; y += ROWS)
        for (int64_t x = 0; x < nx; x++)
            if (x > 0 && x < nx - 1)
                step_column(&from[y * nx + x], &to[y * nx + x], nx, ny - 1 - y);
}

static void run(struct task *task)
{
    const int64_t nx = task->size[X], ny = task->size[Y];
    const int queue = task->knob[KNOB_ASYNC] ? 0 : acc_async_sync;
    float *now = task->array[NOW].data, *next = task->array[NEXT].data;
#pragma acc data copyin(now[0:nx*ny], next[0:nx*ny])
    {
        pl_stopwatch_start();
        for (int64_t step = 0; step < task->steps; step++) {
            queue_step(task->array[NOW].data, task->array[NEXT].data, nx, ny,
                       task->knob[KNOB_WIDTH], queue);
            swap_grids(task, 1);
        }
#pragma acc wait
        pl_stopwatch_stop();
        float *result = task->array[NOW].data;
#pragma acc update self(result[0:nx*ny])
    }
}

VARIANT(acc, diffusion, tuned) = {
    .name = "tuned",
    .idea = "gangs of 128 lanes, and four cells for a lane",
    .run = run,
    .exact = true,
    .knobs = {{"width", 512, 1, 1 << 20, "columns of four cells for each gang"},
              {"async", 0, 0, 1, "1: the host does not wait for each step"}},
};
