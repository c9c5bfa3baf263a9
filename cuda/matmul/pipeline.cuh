/* The kernel of 05_tuned.cu: one tile of C, by one block. */
#ifndef PARLAB_MATMUL_PIPELINE_CUH
#define PARLAB_MATMUL_PIPELINE_CUH

#include "problems/matmul/matmul.h"
#include "stage.cuh"

/* Blocks go down a band of tiles before they go across, so that those running together share their
 * rows of A and columns of B in the L2 cache. Returns this block's part of the product. */
template <typename S>
__device__ __forceinline__ product own_tile(product p)
{
    constexpr unsigned BAND = 12;
    const unsigned down = (p.m + S::ROWS - 1) / S::ROWS, across = gridDim.x / down;
    const unsigned top = blockIdx.x / across / BAND * BAND, height = min(BAND, down - top);
    const unsigned within = blockIdx.x - top * across;
    const int64_t i = (int64_t)(top + within % height) * S::ROWS,
                  j = (int64_t)(within / height) * S::COLUMNS;
    p.m = min(p.m - i, (int64_t)S::ROWS);
    p.n = min(p.n - j, (int64_t)S::COLUMNS);
    p.a += i;
    p.b += j * p.ldb;
    p.c += i + j * p.ldc;
    return p;
}

/* No other thread adds to these elements. The addition is atomic only so that the memory system
 * does it, and the thread need not wait for a load. */
template <int MMAS_M, int MMAS_N>
__device__ __forceinline__ void add_to_c(const product &tile, const Fragment (&sum)[MMAS_M][MMAS_N],
                                         int row, int column)
{
#if __CUDA_ARCH__ >= 800
    const int rows = tile.m - row, columns = tile.n - column;
#pragma unroll
    for (int j = 0; j < 2 * MMAS_N; j++) {
        double *c = tile.c + row + (column + j * MMA_COLUMNS / 2) * tile.ldc;
#pragma unroll
        for (int i = 0; i < 2 * MMAS_M; i++) {
            const double2 &pair = j % 2 ? sum[i / 2][j / 2].second : sum[i / 2][j / 2].first;
            const int below = i / 2 * MMA_ROWS + i % 2;
            if (below < rows && j * MMA_COLUMNS / 2 < columns)
                atomicAdd(&c[below], i % 2 ? pair.y : pair.x);
        }
    }
#endif
}

template <typename S, typename Unit>
__global__ __launch_bounds__(S::THREADS, S::BLOCKS) void pl_pipeline(product whole)
{
    extern __shared__ __align__(128) double2 shared_pairs[];
    typename S::Stage *stages = (typename S::Stage *)shared_pairs;
    const product tile = own_tile<S>(whole);
    const int warp = threadIdx.x / WARP, g = threadIdx.x % WARP / 4, t = threadIdx.x % 4;
    const int row = warp % 2 * S::ROWS / 2 + 2 * g, first_column = warp / 2 * S::COLUMNS / 2;
    const int b_column = first_column + g / 2 + 4 * (g % 2);

    const auto terms_from = [&](int64_t l) -> int {
        return max((int64_t)0, min(tile.k - l, (int64_t)TERMS));
    };
    const auto fetch_a = [&](int stage, int64_t l) {
        fetch_window<S::THREADS, Unit, ShuffleA>(stages[stage].a, tile.a + l * tile.lda, tile.lda,
                                                 tile.m, terms_from(l));
    };
    const auto fetch_b = [&](int stage, int64_t l) {
        fetch_window<S::THREADS, Unit, ShuffleB>(stages[stage].b, tile.b + l, tile.ldb,
                                                 terms_from(l), tile.n);
        end_copy_group();
    };
    for (int stage = 0; stage < S::STAGES - 1; stage++) {
        fetch_a(stage, stage * TERMS);
        fetch_b(stage, stage * TERMS);
    }

    Fragment sum[S::MMAS_M][S::MMAS_N] = {};
    Operands<S> halves[2]; /* one is loaded while the other is multiplied */
    const auto multiply_rows = [&](int half, int i) {
#pragma unroll
        for (int j = 0; j < S::MMAS_N; j++)
            multiply_add(sum[i][j], halves[half].a[i], halves[half].b[j]);
    };
    wait_for_copies<S::STAGES - 2>();
    __syncthreads();
    halves[0].load(stages[0], 0, row, b_column);

    int stage = 0;
#pragma unroll 1
    for (int64_t l = 0; l < tile.k; l += TERMS) {
        const int emptied = stage ? stage - 1 : S::STAGES - 1;
        halves[1].load(stages[stage], 1, row, b_column);
#pragma unroll
        for (int i = 0; i < S::MMAS_M; i++) { /* the copies start in the products' shadow */
            multiply_rows(0, i);
            if (i == 0)
                fetch_a(emptied, l + (S::STAGES - 1) * TERMS);
            if (i == S::MMAS_M / 2)
                fetch_b(emptied, l + (S::STAGES - 1) * TERMS);
        }
        /* The barrier comes in mid-stage, when every warp has half a stage in hand. */
        wait_for_copies<S::STAGES - 2>();
        __syncthreads();
        stage = stage + 1 < S::STAGES ? stage + 1 : 0;
        halves[0].load(stages[stage], 0, row, b_column);
#pragma unroll
        for (int i = 0; i < S::MMAS_M; i++)
            multiply_rows(1, i);
    }
    wait_for_copies<0>();
    add_to_c(tile, sum, row, first_column + t);
}

#endif
