/* 05_tuned.cu's kernel for products that are small or skinny. In those, an element is used only a
 * few times, so shared memory would save nothing. A warp loads the tensor cores' operands straight
 * from global memory. Whichever way a matrix is stored, each load reads runs of 32 or 64 bytes. */
#ifndef PARLAB_MATMUL_DIRECT_CUH
#define PARLAB_MATMUL_DIRECT_CUH

#include "gemm.cuh"

constexpr int DIRECT_WARPS = 8; /* in a block */

/* So many `ways` of neighbouring warps, a power of two, share a tile of C. They take its terms by
 * turns. A tile past the last has no columns. */
template <int ROWS, int COLUMNS>
__device__ __forceinline__ Gemm tile_of_warp(const Gemm &whole, int ways)
{
    const unsigned down = (whole.m + ROWS - 1) / ROWS;
    const unsigned number = (blockIdx.x * DIRECT_WARPS + threadIdx.x / WARP) >> (__ffs(ways) - 1);
    return whole.own_slice().tile((int64_t)(number % down) * ROWS,
                                  (int64_t)(number / down) * COLUMNS, ROWS, COLUMNS);
}

/* A lane's operands: every eighth row and every fourth column, or 0 past the matrix's edge. */
template <int ROWS, int COLUMNS>
__device__ __forceinline__ void load_operands(double (&to)[COLUMNS][ROWS],
                                              Matrix<const double> from, int rows, int columns)
{
    const double *top = from.corner;
#pragma unroll
    for (int j = 0; j < COLUMNS; j++, top = step(top, 4 * from.across)) {
        const double *element = top;
#pragma unroll
        for (int i = 0; i < ROWS; i++, element = step(element, 8 * from.down))
            to[j][i] = 8 * i < rows && 4 * j < columns ? __ldg(element) : 0;
    }
}

/* Adds the sums of `ways` neighbouring warps to those of the first, in a fixed order. */
template <int M, int N>
__device__ __forceinline__ void add_ways(Fragment (&sum)[M][N], int ways)
{
    __shared__ Fragment shared[N][DIRECT_WARPS * WARP];
#pragma unroll
    for (int i = 0; i < M; i++) {
        if (i > 0)
            __syncthreads();
#pragma unroll
        for (int j = 0; j < N; j++)
            shared[j][threadIdx.x] = sum[i][j];
        __syncthreads();
#pragma unroll 1
        for (int way = 1; way < ways && (threadIdx.x / WARP & (ways - 1)) == 0; way++)
#pragma unroll
            for (int j = 0; j < N; j++) {
                const Fragment other = shared[j][threadIdx.x + way * WARP];
                sum[i][j].first.x += other.first.x, sum[i][j].second.x += other.second.x;
                sum[i][j].first.y += other.first.y, sum[i][j].second.y += other.second.y;
            }
    }
}

/* A tile of C is M x N of the tensor cores' tiles. A warp loads the operands of STEPS instructions
 * before it uses any. */
template <int M, int N, int STEPS, int BLOCKS>
static __global__ __launch_bounds__(DIRECT_WARPS *WARP, BLOCKS) void multiply_directly(Gemm whole,
                                                                                       int ways)
{
    constexpr int ROWS = M * MMA_ROWS, COLUMNS = N * MMA_COLUMNS, TURN = STEPS * MMA_TERMS;
    const int way = threadIdx.x / WARP & (ways - 1);
    const int g = threadIdx.x % WARP / 4, t = threadIdx.x % 4;
    const Gemm tile = tile_of_warp<ROWS, COLUMNS>(whole, ways);
    const int column = g / 2 + 4 * (g % 2), rows = tile.m - g, columns = tile.n - column;

    Sums<M, N, MMA_ROWS / 2> sums = {{}, g, t};
    Matrix<const double> of_a = tile.a.from(g, way * TURN + t);
    Matrix<const double> of_b = tile.b.from(way * TURN + t, column);
#pragma unroll 1
    for (int64_t left = tile.n > 0 ? tile.k - way * TURN : 0; left > 0; left -= ways * TURN) {
        const int terms = (int)min(left, (int64_t)TURN) - t;
        double a[2 * STEPS][2 * M], b[2 * STEPS][N];
        load_operands(a, of_a, rows, terms);
        load_operands(b, of_b.transposed(), columns, terms);
#pragma unroll
        for (int s = 0; s < 2 * STEPS; s += 2)
#pragma unroll
            for (int i = 0; i < 2 * M; i += 2)
#pragma unroll
                for (int j = 0; j < N; j++)
                    multiply_add(sums.at[i / 2][j],
                                 {{a[s][i], a[s][i + 1]}, {a[s + 1][i], a[s + 1][i + 1]}},
                                 {b[s][j], b[s + 1][j]});
        of_a = of_a.from(0, ways * TURN), of_b = of_b.from(ways * TURN, 0);
    }
    if (ways > 1)
        add_ways(sums.at, ways);
    if (way == 0)
        sums.template update<double>(tile);
}

#endif
