/* 05_tuned.cu's kernel for a matrix times a vector. A warp's lanes run along the terms of one sum.
 * If those are adjacent in memory, they read whole cache lines. If not, the kernel still suits a
 * small matrix, because it gives work to the most warps. */
#ifndef PARLAB_MATMUL_VECTOR_CUH
#define PARLAB_MATMUL_VECTOR_CUH

#include "direct.cuh"

/* A tile of C is one element. The `ways` and STEPS are as in direct.cuh. */
template <int STEPS, int BLOCKS>
static __global__ __launch_bounds__(DIRECT_WARPS *WARP, BLOCKS) void multiply_vector(Gemm whole,
                                                                                     int ways)
{
    constexpr int TURN = STEPS * WARP;
    __shared__ double of_warp[DIRECT_WARPS];
    const int warp = threadIdx.x / WARP, lane = threadIdx.x % WARP, way = warp & (ways - 1);
    const Gemm tile = tile_of_warp<1, 1>(whole, ways);
    const bool writes = tile.n > 0 && way == 0 && lane == 0;
    const double old = writes && tile.beta != 0 ? tile.c(0, 0) : 0;

    double sum = 0;
#pragma unroll 1
    for (int64_t l = way * TURN + lane; l < tile.k && tile.n > 0; l += ways * TURN) {
        const int terms = min(tile.k - l, (int64_t)TURN);
        const double *of_a = &tile.a(0, l), *of_b = &tile.b(l, 0);
        double a[STEPS], b[STEPS];
#pragma unroll
        for (int s = 0; s < STEPS; s++) {
            a[s] = s * WARP < terms ? __ldg(of_a) : 0;
            b[s] = s * WARP < terms ? __ldg(of_b) : 0;
            of_a = step(of_a, WARP * tile.a.across), of_b = step(of_b, WARP * tile.b.down);
        }
#pragma unroll
        for (int s = 0; s < STEPS; s++)
            sum += a[s] * b[s];
    }

    for (int apart = WARP / 2; apart > 0; apart /= 2)
        sum += __shfl_down_sync(~0u, sum, apart);
    if (lane == 0)
        of_warp[warp] = sum;
    __syncthreads();
    if (writes) {
        for (int other = 1; other < ways; other++)
            sum += of_warp[warp + other];
        tile.c(0, 0) = combine(tile, sum, old);
    }
}

#endif
