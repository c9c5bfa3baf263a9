/* A thread for each element of C, with a warp's threads along a row: the wrong way round.
 *
 * The matrices are column-major, so neighbouring threads read elements of B that are a whole column
 * apart. One load by a warp then touches 32 sectors of 32 bytes, and uses 8 bytes of each.
 * What limits it: those uncoalesced loads. */
#include "launch.cuh"
#include "problems/matmul/matmul.h"

static __global__ void multiply_swapped(product p)
{
    const int64_t j = blockIdx.x * (int64_t)blockDim.x + threadIdx.x;
    const int64_t i = block_row() * blockDim.y + threadIdx.y;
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
    multiply_swapped<<<blocks_for(block, p.n, p.m), block, 0, task_stream(task)>>>(p);
}

VARIANT(cuda, matmul, swapped) = {
    .name = "swapped",
    .idea = "a thread per element, with rows and columns swapped, so that loads do not coalesce",
    .run = run,
    .knobs = BLOCK_KNOBS(32, 8),
    .refuse = refuse_block,
};
