/* Tiles of A and B in shared memory: how they get there, and how a warp reads them. */
#ifndef PARLAB_MATMUL_STAGE_CUH
#define PARLAB_MATMUL_STAGE_CUH

#include "async_copy.cuh"
#include "launch.cuh"
#include "mma.cuh"

/* Which of a tile's rows, terms and columns stand for those of mma.cuh is ours to choose. This
 * choice makes every pair adjacent in memory: rows 2g and 2g + 1; terms 2t and 2t + 1; column
 * g / 2 + 4 (g % 2) of B; columns t and t + 4 of C. */

constexpr int TERMS = 16; /* of the sum, in a stage */

/* A block is 2 x 2 warps, and each has MMAS_M x MMAS_N tiles of the tensor cores' shape. BLOCKS of
 * them share a multiprocessor, so that one computes while another starts, ends or waits. */
template <int MMAS_M_, int STAGES_, int BLOCKS_>
struct Shape {
    static constexpr int MMAS_M = MMAS_M_, MMAS_N = 4, STAGES = STAGES_, BLOCKS = BLOCKS_;
    static constexpr int THREADS = 4 * WARP;
    static constexpr int ROWS = 2 * MMAS_M * MMA_ROWS, COLUMNS = 2 * MMAS_N * MMA_COLUMNS;

    struct Stage {
        double a[TERMS][ROWS], b[COLUMNS][TERMS]; /* column-major, like the matrices */
    };
};

/* Eight lanes load at a time: four pairs of terms, for two pairs of A's rows or two of B's columns.
 * To put those in different banks, the elements of each line are shuffled, by an exclusive or with
 * these. Padding the lines would do it too, but misaligns the copies and slows them. */
struct ShuffleA {
    static __device__ unsigned of(unsigned term)
    {
        return term / 2 % 4 * 4;
    }
};

struct ShuffleB {
    static __device__ unsigned of(unsigned column)
    {
        return column / 4 % 2 * 8;
    }
};

/* Starts this thread's copies of a window of a matrix, in Units of one element or two. `rows` and
 * `lines` are what is left of the matrix from the window's corner; the rest becomes zeros. */
template <int THREADS, typename Unit, typename Shuffle, int LINES, int LENGTH>
__device__ __forceinline__ void fetch_window(double (&to)[LINES][LENGTH], const double *corner,
                                             int64_t stride, int rows, int lines)
{
    constexpr int PER_UNIT = sizeof(Unit) / sizeof(double), UNITS = LENGTH / PER_UNIT;
    constexpr int STEP = THREADS / UNITS; /* from one of the thread's lines to its next */
    static_assert(THREADS % UNITS == 0 && LINES % STEP == 0, "threads cover the window evenly");

    const int row = threadIdx.x % UNITS * PER_UNIT, line = threadIdx.x / UNITS;
    const double *from = corner + row + line * stride;
    const int ahead = row < rows ? lines - line : 0;
#pragma unroll
    for (int i = 0; i < LINES; i += STEP, from += STEP * stride) /* shuffles repeat every 8 lines */
        start_copy_or_zero((Unit *)&to[line + i][row ^ Shuffle::of(line + i % 8)],
                           (const Unit *)from, i < ahead);
}

/* What a lane needs for half a stage. */
template <typename S>
struct Operands {
    Fragment a[S::MMAS_M];
    double2 b[S::MMAS_N];

    /* The row and the column are the lane's first. */
    __device__ __forceinline__ void load(const typename S::Stage &stage, int half, int row,
                                         int column)
    {
        const int own = threadIdx.x % 4 * 2, term = half * MMA_TERMS;
        const double *in_a = &stage.a[term + own][row ^ ShuffleA::of(own)];
        const double *in_b = &stage.b[column][own + (term ^ ShuffleB::of(column))];
#pragma unroll
        for (int i = 0; i < S::MMAS_M; i++)
            a[i] = {*(const double2 *)(in_a + i * MMA_ROWS),
                    *(const double2 *)(in_a + i * MMA_ROWS + S::ROWS)};
#pragma unroll
        for (int j = 0; j < S::MMAS_N; j++)
            b[j] = *(const double2 *)(in_b + j * MMA_COLUMNS * TERMS);
    }
};

#endif
