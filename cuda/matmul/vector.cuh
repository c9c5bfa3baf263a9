/* 05_tuned.cu's kernel for a matrix times a vector, where the terms of a sum are adjacent in
 * memory. A warp's lanes then run along the terms, and read whole cache lines. */
#ifndef PARLAB_MATMUL_VECTOR_CUH
#define PARLAB_MATMUL_VECTOR_CUH

#include "direct.cuh"

/* A tile of C is ROWS x 1. The `ways` and STEPS are as in direct.cuh. */
template <int ROWS, int STEPS, int BLOCKS>
static __global__ __launch_bounds__(DIRECT_WARPS *WARP, BLOCKS) void multiply_vector(Gemm whole,
                                                                                     int ways)
{
    __shared__ double of_warp[DIRECT_WARPS][ROWS];
    const int warp = threadIdx.x / WARP, lane = threadIdx.x % WARP, way = warp & (ways - 1);
    const Gemm tile = tile_of_warp<ROWS, 1>(whole, ways);
    const int rows = tile.n > 0 ? tile.m : 0;

    double sum[ROWS] = {};
#pragma unroll 1
    for (int64_t l = way * STEPS * WARP + lane; l < tile.k && rows; l += ways * STEPS * WARP) {
        const int terms = min(tile.k - l, (int64_t)STEPS * WARP);
        double a[ROWS][STEPS], b[STEPS];
#pragma unroll
        for (int s = 0; s < STEPS; s++) {
            b[s] = s * WARP < terms ? __ldg(&tile.b(l + s * WARP, 0)) : 0;
#pragma unroll
            for (int i = 0; i < ROWS; i++)
                a[i][s] = s * WARP < terms && i < rows ? __ldg(&tile.a(i, 0) + l + s * WARP) : 0;
        }
#pragma unroll
        for (int s = 0; s < STEPS * ROWS; s++)
            sum[s % ROWS] += a[s % ROWS][s / ROWS] * b[s / ROWS];
    }

#pragma unroll
    for (int i = 0; i < ROWS; i++) {
        for (int apart = WARP / 2; apart > 0; apart /= 2)
            sum[i] += __shfl_down_sync(~0u, sum[i], apart);
        if (lane == 0)
            of_warp[warp][i] = sum[i];
    }
    __syncthreads();
    if (way == 0 && lane < rows) {
        double total = 0, &c = tile.c(lane, 0);
        for (int other = 0; other < ways; other++)
            total += of_warp[warp + other][lane];
        c = combine(tile, total, tile.beta == 0 ? 0 : c);
    }
}

#endif
