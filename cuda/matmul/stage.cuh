/* Tiles of A and B in shared memory: how they get there, and how a warp reads them. */
#ifndef PARLAB_MATMUL_STAGE_CUH
#define PARLAB_MATMUL_STAGE_CUH

#include "async_copy.cuh"
#include "gemm.cuh"

/* Which of a tile's rows, terms and columns stand for those of mma.cuh is ours to choose. This
 * choice makes every pair adjacent in memory: rows 2g and 2g + 1; terms 2t and 2t + 1; column
 * g / 2 + 4 (g % 2) of B; columns t and t + 4 of C. */

constexpr int TERMS = 16; /* of the sum, in a stage */

/* Starts this thread's copies of a window of a matrix, in Units of one element or two. `rows` and
 * `lines` are what is left of the matrix from the window's corner; the rest becomes zeros. */
template <int THREADS, typename Unit, typename Tile, int LINES, int LENGTH>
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
        start_copy_or_zero((Unit *)&to[line + i][row ^ Tile::shuffle(line + i % 8)],
                           (const Unit *)from, i < ahead);
}

/* A tile is stored as its matrix is, so that copies are straight. The lanes that load from it at
 * one time would then meet in the same banks. So the elements of each line are shuffled, by an
 * exclusive or. Padding the lines would do it too, but misaligns the copies and slows them.
 *
 * load() gives the lane's operand for the tensor cores' tile i or j, from this term on. */
template <int ROWS, bool TRANSPOSED>
struct TileOfA {
    double at[TRANSPOSED ? ROWS : TERMS][TRANSPOSED ? TERMS : ROWS];

    static __device__ unsigned shuffle(unsigned line)
    {
        return TRANSPOSED ? line / 2 % 2 * 8 : line / 2 % 4 * 4;
    }

    template <int THREADS, typename Unit>
    __device__ __forceinline__ void fetch(const Gemm &tile, int64_t l, int terms)
    {
        if (TRANSPOSED)
            fetch_window<THREADS, Unit, TileOfA>(at, tile.a.corner + l, tile.a.down, terms, tile.m);
        else
            fetch_window<THREADS, Unit, TileOfA>(at, &tile.a(0, l), tile.a.across, tile.m, terms);
    }

    __device__ __forceinline__ Fragment load(int row, int term, int i) const
    {
        const int own = threadIdx.x % 4 * 2;
        if (!TRANSPOSED) {
            const double *first = &at[term + own][row ^ shuffle(own)] + i * MMA_ROWS;
            return {*(const double2 *)first, *(const double2 *)(first + ROWS)};
        }
        /* One at a time: pairs of terms would arrive in the wrong registers. */
        const volatile double *first = &at[row + i * MMA_ROWS][own + (term ^ shuffle(row))];
        return {{first[0], first[TERMS]}, {first[1], first[TERMS + 1]}};
    }
};

template <int COLUMNS, bool TRANSPOSED>
struct TileOfB {
    double at[TRANSPOSED ? TERMS : COLUMNS][TRANSPOSED ? COLUMNS : TERMS];

    static __device__ unsigned shuffle(unsigned line)
    {
        return TRANSPOSED ? (line & 2) | (line & 4) * 2 : line / 4 % 2 * 8;
    }

    template <int THREADS, typename Unit>
    __device__ __forceinline__ void fetch(const Gemm &tile, int64_t l, int terms)
    {
        if (TRANSPOSED)
            fetch_window<THREADS, Unit, TileOfB>(at, &tile.b(l, 0), tile.b.down, tile.n, terms);
        else
            fetch_window<THREADS, Unit, TileOfB>(at, tile.b.corner + l, tile.b.across, terms,
                                                 tile.n);
    }

    __device__ __forceinline__ double2 load(int column, int term, int j) const
    {
        const int own = threadIdx.x % 4 * 2;
        if (!TRANSPOSED)
            return *(const double2 *)&at[column + j * MMA_COLUMNS][own + (term ^ shuffle(column))];
        const double *first = &at[term + own][column ^ shuffle(own) ^ (j % 2 * MMA_COLUMNS)] +
                              j / 2 * 2 * MMA_COLUMNS;
        return {first[0], first[COLUMNS]};
    }
};

#endif
