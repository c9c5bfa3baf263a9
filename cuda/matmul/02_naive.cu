/* A thread for each element of C.
 *
 * What changed: i and j have changed places, and nothing else. A warp now reads 32 consecutive
 * elements of a column of A, in 8 sectors, and all its threads read the same element of B.
 * What limits it: two loads for every multiply-add. The caches serve most, but not fast enough. */
#include "launch.cuh"
#include "problems/matmul/matmul.h"

static __global__ void multiply_naive(product p)
{
    const int64_t i = blockIdx.x * (int64_t)blockDim.x + threadIdx.x;
    const int64_t j = block_row() * blockDim.y + threadIdx.y;
    if (i >= p.m || j >= p.n)
        return;
    double sum = 0;
    for (int64_t l = 0; l < p.k; l++)
        sum += p.a[i + l * p.lda] * p.b[l + j * p.ldb];
    p.c[i + j * p.ldc] += sum;
}

static void run(task *task)
{
    const product p = product_of(task);
    const dim3 block = block_of(task);
    multiply_naive<<<blocks_for(block, p.m, p.n), block, 0, task_stream(task)>>>(p);
}

VARIANT(cuda, matmul, naive) = {
    .name = "naive",
    .idea = "a thread per element of C, from global memory",
    .run = run,
    .knobs = BLOCK_KNOBS(32, 8),
    .refuse = refuse_block,
};
