/* Split-k. A small C has too few tiles to fill the GPU, however long its sums are. So the sums are
 * cut into slices, and each slice makes a C of its own in the scratch. A second kernel adds those.
 * Atomic additions would save that kernel, but the last digits would then differ between runs. */
#ifndef PARLAB_MATMUL_SLICES_CUH
#define PARLAB_MATMUL_SLICES_CUH

#include "early_launch.cuh"
#include "gemm.cuh"

struct Slices {
    Gemm whole;
    const double *parts;
    int count;
};

/* A column of threads for each element of C. */
static __global__ void add_slices(Slices slices)
{
    __shared__ double sums[MOST_BLOCK_THREADS];
    const Gemm &whole = slices.whole;
    const int64_t count = whole.m * whole.n, at = (int64_t)blockIdx.x * blockDim.x + threadIdx.x;
    const bool writes = threadIdx.y == 0 && at < count;
    double &c = whole.c(at % whole.m, at / whole.m);
    wait_for_previous_kernel();
    const double old = writes && whole.beta != 0 ? c : 0;
    double sum = 0;
#pragma unroll 8
    for (int slice = threadIdx.y; slice < slices.count && at < count; slice += blockDim.y)
        sum += slices.parts[slice * count + at];
    sums[threadIdx.y * blockDim.x + threadIdx.x] = sum;
    __syncthreads();
    if (!writes)
        return;
    for (int y = 1; y < blockDim.y; y++)
        sum += sums[y * blockDim.x + threadIdx.x];
    c = combine(whole, sum, old);
}

/* What the slices compute instead of the whole. */
static inline Gemm into_slices(Gemm whole, int64_t terms, double *parts)
{
    return {whole.m, whole.n, whole.k, whole.a, whole.b, {parts, 1, whole.m}, 1, 0, terms};
}

static inline void launch_add_slices(const Slices &slices, cudaStream_t stream)
{
    const int high = min64(WARP, ceil_div(slices.count, 8)), wide = high > 4 ? WARP : 4 * WARP;
    launch_kernel(add_slices, ceil_div(slices.whole.m * slices.whole.n, wide), dim3(wide, high), 0,
                  stream, can_launch_early(add_slices), slices);
}

#endif
