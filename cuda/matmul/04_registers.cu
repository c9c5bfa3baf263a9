/* Tiles in registers.
 *
 * What changed: a thread computes 4 x 4 elements of C, not one. For each term it loads 4 elements
 * of A and 4 of B, and makes 16 multiply-adds with them: half a load each, where there were two.
 * Its elements are 16 apart, so that neighbouring threads still touch neighbouring addresses. What
 * limits it: shared memory, and the barriers at which a block waits for its next tiles. */
#include "registers.cuh"

constexpr int SIDE = 16, EACH = 4, TILE = SIDE * EACH; /* threads, and elements, along a side */

static __global__ __launch_bounds__(SIDE *SIDE) void multiply_registers(product p)
{
    __shared__ double a[SIDE][TILE], b[TILE][SIDE + 1]; /* the spare row avoids bank conflicts */
    const int x = threadIdx.x, y = threadIdx.y;
    const int64_t i = blockIdx.x * (int64_t)TILE + x, j = block_row() * TILE + y;
    double sum[EACH][EACH] = {};
    for (int64_t l = 0; l < p.k; l += SIDE) {
#pragma unroll
        for (int e = 0; e < TILE; e += SIDE) {
            a[y][x + e] = i + e < p.m && l + y < p.k ? p.a[i + e + (l + y) * p.lda] : 0;
            b[y + e][x] = l + x < p.k && j + e < p.n ? p.b[l + x + (j + e) * p.ldb] : 0;
        }
        __syncthreads();
#pragma unroll
        for (int t = 0; t < SIDE; t++)
#pragma unroll
            for (int c = 0; c < EACH; c++)
#pragma unroll
                for (int r = 0; r < EACH; r++)
                    sum[c][r] += a[t][x + r * SIDE] * b[y + c * SIDE][t];
        __syncthreads();
    }
#pragma unroll
    for (int c = 0; c < EACH; c++)
#pragma unroll
        for (int r = 0; r < EACH; r++)
            if (i + r * SIDE < p.m && j + c * SIDE < p.n)
                p.c[i + r * SIDE + (j + c * SIDE) * p.ldc] += sum[c][r];
}

void pl_launch_register_tiles(const product &p, cudaStream_t stream)
{
    const dim3 blocks = blocks_for(dim3(TILE, TILE), p.m, p.n);
    multiply_registers<<<blocks, dim3(SIDE, SIDE), 0, stream>>>(p);
}

static void run(task *task)
{
    pl_launch_register_tiles(product_of(task), task_stream(task));
}

VARIANT(cuda, matmul, registers) = {
    .name = "registers",
    .idea = "each thread keeps 4 x 4 elements of C in registers",
    .run = run,
};
