/* Tiles in shared memory, marching through z.
 *
 * What changed: a block keeps three planes of a tile and its border in shared memory. Moving up one
 * plane costs one new plane, so a cell is loaded about once instead of six times. The threads on
 * the block's rim load the border and compute nothing.
 * What limits it: two barriers a plane, with a whole trip to memory between them; and shared
 * memory, which now takes the six reads. */
#include "grid.cuh"

constexpr int SIDE_X = 32, SIDE_Y = 16, MARCH = 32; /* the sides include the border */

static __global__ void sweep_shared(Grid g, Pieces pieces)
{
    __shared__ float tile[3][SIDE_Y][SIDE_X]; /* a ring of planes */
    const int tx = threadIdx.x, ty = threadIdx.y;
    const int64_t x = pieces.corner(X) + tx, y = pieces.corner(Y) + ty, first = pieces.corner(Z);
    const int64_t plane = g.nx * g.ny;
    const bool loads = x < g.nx && y < g.ny;
    const bool computes =
        tx > 0 && tx < SIDE_X - 1 && ty > 0 && ty < SIDE_Y - 1 && x < g.nx - 1 && y < g.ny - 1;

    const int planes = min((int64_t)MARCH + 2, g.nz - first);
    int64_t i = first * plane + y * g.nx + x;
    for (int k = 0; k < planes; k++, i += plane) {
        if (loads)
            tile[k % 3][ty][tx] = g.now[i];
        __syncthreads(); /* plane k has arrived, so plane k - 1 can be computed */
        if (computes && k >= 2) {
            const auto &below = tile[(k - 2) % 3], &middle = tile[(k - 1) % 3],
                       &above = tile[k % 3];
            g.next[i - plane] =
                g.weight * (below[ty][tx] + above[ty][tx] + middle[ty - 1][tx] +
                            middle[ty + 1][tx] + middle[ty][tx - 1] + middle[ty][tx + 1]);
        }
        __syncthreads(); /* plane k - 2 can be overwritten */
    }
}

static void run(task *task)
{
    const Pieces pieces(task, SIDE_X - 2, SIDE_Y - 2, MARCH);
    for (int64_t step = 0; step < task->steps; step++) {
        sweep_shared<<<pieces.count, dim3(SIDE_X, SIDE_Y), 0, task_stream(task)>>>(grid_of(task),
                                                                                   pieces);
        swap_grids(task, 1);
    }
}

VARIANT(cuda, jacobi, shared) = {
    .name = "shared",
    .idea = "a tile and its border in shared memory, marching through z",
    .run = run,
    .exact = true,
};
