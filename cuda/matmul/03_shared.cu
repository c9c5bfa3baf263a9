/* Tiles in shared memory.
 *
 * What changed: a block copies a square tile of A and one of B into shared memory, an element a
 * thread, and all its threads then use them. Global loads fall by the tile's side. Beyond the edges
 * of the matrices the tiles hold zeros, so that every thread can reach the barriers.
 * What limits it: still two loads for every multiply-add, now from shared memory. */
#include "launch.cuh"
#include "problems/matmul/matmul.h"

constexpr int TILE = 32;

static __global__ __launch_bounds__(TILE *TILE) void multiply_shared(product p)
{
    __shared__ double a[TILE][TILE], b[TILE][TILE]; /* [column][row], like the matrices */
    const int x = threadIdx.x, y = threadIdx.y;
    const int64_t i = blockIdx.x * (int64_t)TILE + x, j = block_row() * TILE + y;
    double sum = 0;
    for (int64_t l = 0; l < p.k; l += TILE) {
        a[y][x] = i < p.m && l + y < p.k ? p.a[i + (l + y) * p.lda] : 0;
        b[y][x] = l + x < p.k && j < p.n ? p.b[l + x + j * p.ldb] : 0;
        __syncthreads(); /* the tiles are whole */
        for (int t = 0; t < TILE; t++)
            sum += a[t][x] * b[y][t];
        __syncthreads(); /* and everyone has finished with them */
    }
    if (i < p.m && j < p.n)
        p.c[i + j * p.ldc] += sum;
}

static void run(task *task)
{
    const product p = product_of(task);
    const dim3 block(TILE, TILE);
    multiply_shared<<<blocks_for(block, p.m, p.n), block, 0, task_stream(task)>>>(p);
}

VARIANT(cuda, matmul, shared) = {
    .name = "shared",
    .idea = "a block shares tiles of A and B in shared memory",
    .run = run,
};
