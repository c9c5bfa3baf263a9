/* 05_tuned.cu's kernel for large products: one tile of C, by one block. */
#ifndef PARLAB_MATMUL_PIPELINE_CUH
#define PARLAB_MATMUL_PIPELINE_CUH

#include "stage.cuh"

/* A block is 2 x 2 warps, and each has M x N tiles of the tensor cores' shape. BLOCKS of them share
 * a multiprocessor, so that one computes while another starts, ends or waits. */
template <int M_, int STAGES_, int BLOCKS_>
struct Shape {
    static constexpr int M = M_, N = 4, STAGES = STAGES_, BLOCKS = BLOCKS_, THREADS = 4 * WARP;
    static constexpr int ROWS = 2 * M * MMA_ROWS, COLUMNS = 2 * N * MMA_COLUMNS;
    static constexpr int SHARED_BYTES = STAGES * (ROWS + COLUMNS) * TERMS * sizeof(double);
};
using LargeTiles = Shape<4, 4, 2>;
using SmallTiles = Shape<2, 3, 3>;

/* Blocks go down a band of tiles before they go across, so that those running together share their
 * rows of A and columns of B in the L2 cache. Returns this block's part of the product. Its launch
 * covers so many rows. */
template <typename S>
__device__ __forceinline__ Gemm own_tile(const Gemm &whole, int64_t rows)
{
    constexpr unsigned BAND = 12;
    const unsigned down = (rows + S::ROWS - 1) / S::ROWS, across = gridDim.x / down;
    const unsigned top = blockIdx.x / across / BAND * BAND, height = min(BAND, down - top);
    const unsigned within = blockIdx.x - top * across;
    return whole.tile((int64_t)(top + within % height) * S::ROWS,
                      (int64_t)(within / height) * S::COLUMNS, S::ROWS, S::COLUMNS);
}

/* Unit is what a thread copies at a time. */
template <typename S, typename Unit, bool A_TRANSPOSED, bool B_TRANSPOSED>
__device__ __forceinline__ Sums<S::M, S::N, 1> multiply_tile(const Gemm &tile)
{
    struct Stage {
        TileOfA<S::ROWS, A_TRANSPOSED> a;
        TileOfB<S::COLUMNS, B_TRANSPOSED> b;
    };
    extern __shared__ __align__(128) double2 shared_pairs[];
    Stage *stages = (Stage *)shared_pairs;
    const int warp = threadIdx.x / WARP, g = threadIdx.x % WARP / 4, t = threadIdx.x % 4;
    const int row = warp % 2 * S::ROWS / 2 + 2 * g, first_column = warp / 2 * S::COLUMNS / 2;
    const int b_column = first_column + g / 2 + 4 * (g % 2);

    const auto terms_from = [&](int64_t l) -> int {
        return max((int64_t)0, min(tile.k - l, (int64_t)TERMS));
    };
    const auto fetch_a = [&](int stage, int64_t l) {
        stages[stage].a.template fetch<S::THREADS, Unit>(tile, l, terms_from(l));
    };
    const auto fetch_b = [&](int stage, int64_t l) {
        stages[stage].b.template fetch<S::THREADS, Unit>(tile, l, terms_from(l));
        end_copy_group();
    };
    for (int stage = 0; stage < S::STAGES - 1; stage++) {
        fetch_a(stage, stage * TERMS);
        fetch_b(stage, stage * TERMS);
    }

    /* Half a stage is loaded into registers while the other half is multiplied. */
    Sums<S::M, S::N, 1> sums = {{}, row, first_column + t};
    sums.template prefetch<Unit>(tile);
    Fragment a[2][S::M];
    double2 b[2][S::N];
    const auto load_half = [&](int half, const Stage &stage) {
#pragma unroll
        for (int i = 0; i < S::M; i++)
            a[half][i] = stage.a.load(row, half * MMA_TERMS, i);
#pragma unroll
        for (int j = 0; j < S::N; j++)
            b[half][j] = stage.b.load(b_column, half * MMA_TERMS, j);
    };
    const auto multiply_rows = [&](int half, int i) {
#pragma unroll
        for (int j = 0; j < S::N; j++)
            multiply_add(sums.at[i][j], a[half][i], b[half][j]);
    };
    wait_for_copies<S::STAGES - 2>();
    __syncthreads();
    load_half(0, stages[0]);

    int stage = 0;
#pragma unroll 1
    for (int64_t l = 0; l < tile.k; l += TERMS) {
        const int emptied = stage ? stage - 1 : S::STAGES - 1;
        load_half(1, stages[stage]);
#pragma unroll
        for (int i = 0; i < S::M; i++) { /* the copies start in the products' shadow */
            multiply_rows(0, i);
            if (i == 0)
                fetch_a(emptied, l + (S::STAGES - 1) * TERMS);
            if (i == S::M / 2)
                fetch_b(emptied, l + (S::STAGES - 1) * TERMS);
        }
        /* The barrier comes in mid-stage, when every warp has half a stage in hand. */
        wait_for_copies<S::STAGES - 2>();
        __syncthreads();
        stage = stage + 1 < S::STAGES ? stage + 1 : 0;
        load_half(0, stages[stage]);
#pragma unroll
        for (int i = 0; i < S::M; i++)
            multiply_rows(1, i);
    }
    wait_for_copies<0>();
    return sums;
}

/* The second argument is only there to match the other kernels'. */
template <typename S, typename Unit, bool A_TRANSPOSED, bool B_TRANSPOSED>
static __global__ __launch_bounds__(S::THREADS, S::BLOCKS) void multiply_in_stages(Gemm whole, int)
{
    whole.c.down = 1; /* it always is; now the compiler knows */
    const Gemm tile = own_tile<S>(whole.own_slice(), whole.m);
    multiply_tile<S, Unit, A_TRANSPOSED, B_TRANSPOSED>(tile).template update<Unit>(tile);
}

#endif
