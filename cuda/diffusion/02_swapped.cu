/* A second mistake: x and y swapped.
 *
 * What changed: the grid stays on the GPU. But threadIdx.x runs down a column here.
 * What limits it: the 32 threads of a warp, which have consecutive threadIdx.x, touch 32 different
 * rows. Memory moves in 32-byte sectors, so each load or store costs 32 sectors instead of 4. */
#include "launch.cuh"
#include "problems/diffusion/diffusion.h"

static __global__ void step_swapped(const float *now, float *next, int64_t nx, int64_t ny)
{
    const int64_t y = (int64_t)blockIdx.x * blockDim.x + threadIdx.x;
    const int64_t x = block_row() * blockDim.y + threadIdx.y;
    if (x > 0 && x < nx - 1 && y > 0 && y < ny - 1)
        next[y * nx + x] = diffuse(&now[y * nx + x], nx);
}

static void run(task *task)
{
    const int64_t nx = task->size[X], ny = task->size[Y];
    const dim3 block = block_of(task), blocks = blocks_for(block, ny, nx);
    for (int64_t step = 0; step < task->steps; step++) {
        step_swapped<<<blocks, block, 0, task_stream(task)>>>(floats(task, NOW), floats(task, NEXT),
                                                              nx, ny);
        swap_grids(task, 1);
    }
}

VARIANT(cuda, diffusion, swapped) = {
    .name = "swapped",
    .idea = "a mistake: a warp runs down a column, so its accesses do not coalesce",
    .run = run,
    .exact = true,
    .knobs = BLOCK_KNOBS(32, 8),
    .refuse = refuse_block,
};
