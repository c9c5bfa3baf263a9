/* Split-k. A small C has too few tiles to fill the GPU, however long its sums are. So the sums are
 * cut into slices, and each slice makes a C of its own in the scratch. A second kernel adds those.
 * Atomic additions would save that kernel, but the last digits would then differ between runs. */
#ifndef PARLAB_MATMUL_SLICES_CUH
#define PARLAB_MATMUL_SLICES_CUH

#include "gemm.cuh"

/* A column of threads for each element of C. */
static __global__ void add_slices(Gemm whole, const double *parts, int slices)
{
    __shared__ double sums[MOST_BLOCK_THREADS];
    const int64_t count = whole.m * whole.n, at = (int64_t)blockIdx.x * blockDim.x + threadIdx.x;
    double sum = 0;
#pragma unroll 8
    for (int slice = threadIdx.y; slice < slices && at < count; slice += blockDim.y)
        sum += parts[slice * count + at];
    sums[threadIdx.y * blockDim.x + threadIdx.x] = sum;
    __syncthreads();
    if (threadIdx.y > 0 || at >= count)
        return;
    for (int y = 1; y < blockDim.y; y++)
        sum += sums[y * blockDim.x + threadIdx.x];
    double &c = whole.c(at % whole.m, at / whole.m);
    c = combine(whole, sum, whole.beta == 0 ? 0 : c);
}

/* What the slices compute instead of the whole. */
static inline Gemm into_slices(Gemm whole, int64_t terms, double *parts)
{
    return {whole.m, whole.n, whole.k, whole.a, whole.b, {parts, 1, whole.m}, 1, 0, terms};
}

static inline void launch_add_slices(const Gemm &whole, const double *parts, int slices,
                                     cudaStream_t stream)
{
    const int high = min64(WARP, ceil_div(slices, 8)), wide = high > 4 ? WARP : 4 * WARP;
    add_slices<<<ceil_div(whole.m * whole.n, wide), dim3(wide, high), 0, stream>>>(whole, parts,
                                                                                   slices);
}

#endif
