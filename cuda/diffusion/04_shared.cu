/* Tiles in shared memory.
 *
 * What changed: a block copies its tile and a one-cell border into shared memory, waits at a
 * barrier, and computes from the copy. A cell is loaded from global memory about once instead of
 * five times. Each thread takes several rows, so it has several loads in flight.
 * What limits it: memory still. The caches already served most of the repeated loads, and a step
 * still reads and writes the whole grid. */
#include "launch.cuh"
#include "problems/diffusion/diffusion.h"

constexpr int TILE_X = 128, TILE_Y = 16; /* a thread per column */

static __global__ void step_shared(const float *now, float *next, int64_t nx, int64_t ny)
{
    __shared__ float tile[TILE_Y + 2][TILE_X + 2];
    const int64_t left = (int64_t)blockIdx.x * TILE_X, top = block_row() * TILE_Y;
    const int64_t x = left + threadIdx.x;
    /* Whatever is beyond the grid is never used, so the nearest cell can stand in for it. */
    const auto cell = [=](int64_t x, int64_t y) {
        return now[min(max(y, (int64_t)0), ny - 1) * nx + min(max(x, (int64_t)0), nx - 1)];
    };

#pragma unroll
    for (int row = 0; row < TILE_Y + 2; row++)
        tile[row][threadIdx.x + 1] = cell(x, top + row - 1);
    if (threadIdx.x < 2 * TILE_Y) {
        const int row = threadIdx.x / 2 + 1, column = threadIdx.x % 2 * (TILE_X + 1);
        tile[row][column] = cell(left + column - 1, top + row - 1);
    }
    __syncthreads(); /* no thread reads the tile until it is whole */

#pragma unroll
    for (int row = 0; row < TILE_Y; row++) {
        const int64_t y = top + row;
        if (x > 0 && x < nx - 1 && y > 0 && y < ny - 1)
            next[y * nx + x] = diffuse(&tile[row + 1][threadIdx.x + 1], TILE_X + 2);
    }
}

static void run(task *task)
{
    const int64_t nx = task->size[X], ny = task->size[Y];
    const dim3 blocks = blocks_for(dim3(TILE_X, TILE_Y), nx, ny);
    for (int64_t step = 0; step < task->steps; step++) {
        step_shared<<<blocks, TILE_X, 0, task_stream(task)>>>(floats(task, NOW), floats(task, NEXT),
                                                              nx, ny);
        swap_grids(task, 1);
    }
}

VARIANT(cuda, diffusion, shared) = {
    .name = "shared",
    .idea = "each block stages a tile and its border in shared memory",
    .run = run,
    .exact = true,
};
