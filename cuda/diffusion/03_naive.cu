/* A thread per cell, and a launch per step.
 *
 * What changed: threadIdx.x runs along a row, so a warp's accesses coalesce into whole sectors.
 * Launches on a stream run in order, which is the barrier between steps. The blocks overhang
 * the grid, so each thread tests its bounds.
 * What limits it: memory. A step reads and writes the whole grid, with five loads for
 * each store. */
#include "naive.cuh"
#include "problems/diffusion/diffusion.h"

static __global__ void step_naive(const float *now, float *next, int64_t nx, int64_t ny)
{
    const int64_t x = (int64_t)blockIdx.x * blockDim.x + threadIdx.x;
    const int64_t y = block_row() * blockDim.y + threadIdx.y;
    if (x > 0 && x < nx - 1 && y > 0 && y < ny - 1)
        next[y * nx + x] = diffuse(&now[y * nx + x], nx);
}

void pl_launch_naive_diffusion(const task *task, dim3 block)
{
    const int64_t nx = task->size[X], ny = task->size[Y];
    const dim3 blocks = blocks_for(block, nx, ny);
    step_naive<<<blocks, block, 0, task_stream(task)>>>(floats(task, NOW), floats(task, NEXT), nx,
                                                        ny);
}

static void run(task *task)
{
    for (int64_t step = 0; step < task->steps; step++) {
        pl_launch_naive_diffusion(task, block_of(task));
        swap_grids(task, 1);
    }
}

VARIANT(cuda, diffusion, naive) = {
    .name = "naive",
    .idea = "a thread per cell, with coalesced accesses",
    .run = run,
    .exact = true,
    .knobs = BLOCK_KNOBS(32, 8),
    .refuse = refuse_block,
};
