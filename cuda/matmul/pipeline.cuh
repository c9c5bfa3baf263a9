/* The kernel of 05_tuned.cu: one tile of C, by one block. */
#ifndef PARLAB_MATMUL_PIPELINE_CUH
#define PARLAB_MATMUL_PIPELINE_CUH

#include "async_copy.cuh"
#include "launch.cuh"
#include "mma.cuh"
#include "problems/matmul/matmul.h"

/* A block's tile is WARPS_M x WARPS_N warps, each with MMAS_M x MMAS_N of the tensor cores' shape. */
template <int WARPS_M_, int WARPS_N_, int MMAS_M_, int MMAS_N_, int TERMS_, int STAGES_, int BLOCKS_, int EPI_>
struct Shape {
    static constexpr int WARPS_M = WARPS_M_, MMAS_M = MMAS_M_, MMAS_N = MMAS_N_;
    static constexpr int TERMS = TERMS_, STAGES = STAGES_, BLOCKS = BLOCKS_, EPI = EPI_;
    static constexpr int THREADS = WARPS_M * WARPS_N_ * WARP;
    static constexpr int ROWS = WARPS_M * MMAS_M * MMA_ROWS, COLUMNS = WARPS_N_ * MMAS_N * MMA_COLUMNS;

    /* Two spare elements a line put the eight lanes that load together in different banks. */
    struct alignas(16) Stage {
        double a[TERMS][ROWS + 2], b[COLUMNS][TERMS + 2];
    };
};

/* One thread's part in copying a window of a matrix, LENGTH rows by LINES columns, in Units. */
template <int LENGTH, int LINES, int THREADS, typename Unit>
struct Window {
    static constexpr int PER_UNIT = sizeof(Unit) / sizeof(double), UNITS = LENGTH / PER_UNIT;
    static constexpr int STEP = THREADS / UNITS; /* from one of the thread's lines to its next */
    static_assert(THREADS % UNITS == 0 && LINES % STEP == 0, "threads cover the window evenly");

    /* `rows` and `lines` are what is left of the matrix from the window's corner. */
    static __device__ __forceinline__ void fetch(double (*to)[LENGTH + 2], const double *corner,
                                                 int64_t stride, int rows, int lines)
    {
        const int row = threadIdx.x % UNITS * PER_UNIT, line = threadIdx.x / UNITS;
        const double *from = corner + row + line * stride;
        const int ahead = row < rows ? lines - line : 0;
#pragma unroll
        for (int i = 0; i < LINES; i += STEP, from += STEP * stride)
            start_copy_or_zero((Unit *)&to[line + i][row], (const Unit *)from, i < ahead);
    }
};

/* What a warp needs for MMA_TERMS terms. */
template <typename S>
struct Operands {
    Fragment a[S::MMAS_M];
    double2 b[S::MMAS_N];

    __device__ __forceinline__ void load(const typename S::Stage &stage, int term, int row, int column)
    {
#pragma unroll
        for (int i = 0; i < S::MMAS_M; i++)
            a[i] = {*(const double2 *)&stage.a[term][row + i * MMA_ROWS],
                    *(const double2 *)&stage.a[term + 1][row + i * MMA_ROWS]};
#pragma unroll
        for (int j = 0; j < S::MMAS_N; j++)
            b[j] = *(const double2 *)&stage.b[column + j * MMA_COLUMNS][term];
    }
};

/* Blocks go down a band of tiles before they go across, so that those running together share their
 * rows of A and columns of B in the L2 cache. Returns this block's part of the product. */
template <typename S>
__device__ __forceinline__ product own_tile(product p)
{
    constexpr unsigned BAND = 12;
    const unsigned down = (p.m + S::ROWS - 1) / S::ROWS, across = gridDim.x / down;
    const unsigned top = blockIdx.x / across / BAND * BAND, height = min(BAND, down - top);
    const unsigned within = blockIdx.x - top * across;
    const int64_t i = (int64_t)(top + within % height) * S::ROWS, j = (int64_t)(within / height) * S::COLUMNS;
    p.m = min(p.m - i, (int64_t)S::ROWS);
    p.n = min(p.n - j, (int64_t)S::COLUMNS);
    p.a += i;
    p.b += j * p.ldb;
    p.c += i + j * p.ldc;
    return p;
}

/* Calls use(element of C, its sum) for each of this thread's. */
template <typename S, typename Use>
__device__ __forceinline__ void for_own_elements(const product &tile, Fragment (&sum)[S::MMAS_M][S::MMAS_N],
                                                 int row, int column, Use use)
{
    const int rows = tile.m - row, columns = tile.n - column;
#pragma unroll
    for (int j = 0; j < 2 * S::MMAS_N; j++) {
        double *c = tile.c + row + (column + j * MMA_COLUMNS / 2) * tile.ldc;
#pragma unroll
        for (int i = 0; i < 2 * S::MMAS_M; i++) {
            double2 &pair = j % 2 ? sum[i / 2][j / 2].second : sum[i / 2][j / 2].first;
            const int below = i / 2 * MMA_ROWS + i % 2;
            if (below < rows && j * MMA_COLUMNS / 2 < columns)
                use(c[below], i % 2 ? pair.y : pair.x);
        }
    }
}

template <typename S, typename Unit>
__global__ __launch_bounds__(S::THREADS, S::BLOCKS) void pl_pipeline(product whole)
{
    extern __shared__ double2 shared_pairs[];
    typename S::Stage *stages = (typename S::Stage *)shared_pairs;
    const product tile = own_tile<S>(whole);
    const int warp = threadIdx.x / WARP, g = threadIdx.x % WARP / 4, t = threadIdx.x % 4;
    const int row = warp % S::WARPS_M * S::MMAS_M * MMA_ROWS + 2 * g;
    const int first_column = warp / S::WARPS_M * S::MMAS_N * MMA_COLUMNS;
    const int b_column = first_column + g / 2 + 4 * (g % 2);

    const auto fetch = [&](int stage, int64_t l) {
        const int terms = min(tile.k - l, (int64_t)S::TERMS);
        if (terms > 0) {
        Window<S::ROWS, S::TERMS, S::THREADS, Unit>::fetch(stages[stage].a, tile.a + l * tile.lda, tile.lda, tile.m, terms);
        Window<S::TERMS, S::COLUMNS, S::THREADS, Unit>::fetch(stages[stage].b, tile.b + l, tile.ldb, terms, tile.n);
        }
        end_copy_group();
    };
    for (int stage = 0; stage < S::STAGES - 1; stage++)
        fetch(stage, stage * S::TERMS);

    Fragment sum[S::MMAS_M][S::MMAS_N] = {};
    if (S::EPI == 2)
        for_own_elements<S>(tile, sum, row, first_column + t, [](double &c, double &s) { s = c; });
    Operands<S> operands[2]; /* one set is loaded while the other is multiplied */
    wait_for_copies<S::STAGES - 2>();
    __syncthreads();
    operands[0].load(stages[0], 2 * t, row, b_column);

    constexpr int STEPS = S::TERMS / MMA_TERMS;
    int stage = 0;
#pragma unroll 1
    for (int64_t l = 0; l < tile.k; l += S::TERMS)
#pragma unroll
        for (int step = 0; step < STEPS; step++) {
            if (step == STEPS - 1) {
                wait_for_copies<S::STAGES - 2>();
                __syncthreads();
                stage = stage + 1 < S::STAGES ? stage + 1 : 0;
            }
            operands[(step + 1) % 2].load(stages[stage], (step + 1) % STEPS * MMA_TERMS + 2 * t, row, b_column);
#pragma unroll
            for (int i = 0; i < S::MMAS_M; i++) {
#pragma unroll
                for (int j = 0; j < S::MMAS_N; j++)
                    multiply_add(sum[i][j], operands[step % 2].a[i], operands[step % 2].b[j]);
                if (step == 0 && i == 0)
                    fetch(stage ? stage - 1 : S::STAGES - 1, l + (S::STAGES - 1) * S::TERMS);
            }
        }
    for_own_elements<S>(tile, sum, row, first_column + t, [](double &c, double &s) {
        if (S::EPI == 2) c = s;
#if __CUDA_ARCH__ >= 800
        else atomicAdd(&c, s);
#endif
    });
}

#endif
