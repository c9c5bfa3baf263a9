/* The kernel of 04_tuned.cu: DEPTH sweeps of one column of the grid, by one block.
 *
 *     plane z -> [level 0] -> plane z - 1 -> [level 1] -> plane z - 2 ... -> plane z - DEPTH
 *                             after 1 sweep               after 2            after DEPTH
 *
 * column.cuh says which cells the block has, and staging.cuh moves them. */
#ifndef PARLAB_JACOBI_WAVEFRONT_CUH
#define PARLAB_JACOBI_WAVEFRONT_CUH

#include "staging.cuh"

/* The shared memory of one row of threads. */
template <int ROWS>
struct SharedRows {
    Cells staged[STAGES][ROWS][LANES];
    /* Each level's first and last row, for the threads before and after it along y. There are two
     * sets, used by turns, so that one barrier a plane is enough. */
    Cells edges[2][DEPTH][ROWS > 1 ? 2 : 1][LANES];
};

/* Where the grid's fixed shell crosses a thread's patch. */
template <int ROWS, bool OVERHANG>
struct Shell {
    bool on_first_cell, on_first_row;
    int last_cell, last_row;     /* counted from the patch */
    int first_plane, last_plane; /* counted from the column's first */

    __device__ __forceinline__ Shell(const Grid &grid, const Column &column)
    {
        const int64_t x = column.x.first_read + threadIdx.x * CELLS;
        const int64_t y = column.y.first_read + threadIdx.y * ROWS, z = column.z.first_read;
        on_first_cell = x == 0, last_cell = within_reach(grid.nx - 1 - x);
        on_first_row = y == 0, last_row = within_reach(grid.ny - 1 - y);
        first_plane = z == 0 ? 0 : -NEVER, last_plane = within_reach(grid.nz - 1 - z);
    }

    /* r and c are known at compile time, so most of these tests vanish. */
    __device__ __forceinline__ bool has(int r, int c) const
    {
        return (c == 0 && on_first_cell) || (r == 0 && on_first_row) ||
               ((OVERHANG || c == CELLS - 1) && c == last_cell) ||
               ((OVERHANG || r == ROWS - 1) && r == last_row);
    }
};

/* One sweep's stage of the pipeline. It keeps the last two planes that it was given. */
template <int ROWS>
struct Level {
    Patch<ROWS> below, centre;

    /* Takes the next plane, and returns the one before it a sweep later. `before` and `after` are
     * the rows next to the patch, in the centre's plane. */
    template <typename IsFixed>
    __device__ __forceinline__ Patch<ROWS> feed(const Patch<ROWS> &above, const Cells &before,
                                                const Cells &after, float weight, IsFixed is_fixed)
    {
        Patch<ROWS> done;
#pragma unroll
        for (int r = 0; r < ROWS; r++) {
            const Cells &row = centre.row[r];
            const Cells &north = r > 0 ? centre.row[r - 1] : before;
            const Cells &south = r < ROWS - 1 ? centre.row[r + 1] : after;
            const float beyond_west = __shfl_up_sync(~0u, row.at[CELLS - 1], 1);
            const float beyond_east = __shfl_down_sync(~0u, row.at[0], 1);
#pragma unroll
            for (int c = 0; c < CELLS; c++) {
                const float west = c > 0 ? row.at[c - 1] : beyond_west;
                const float east = c < CELLS - 1 ? row.at[c + 1] : beyond_east;
                const float sum = below.row[r].at[c] + above.row[r].at[c] + north.at[c] +
                                  south.at[c] + west + east;
                /* __fmul_rn is never fused with the next level's addition. */
                done.row[r].at[c] = is_fixed(r, c) ? row.at[c] : __fmul_rn(weight, sum);
            }
        }
        below = centre;
        centre = above;
        return done;
    }
};

template <int ROWS, typename Unit, bool OVERHANG, int MOST_THREADS>
__global__ __launch_bounds__(MOST_THREADS, 1) void pl_wavefront(Grid grid, Columns columns)
{
    constexpr int LAST_EDGE = ROWS > 1;
    extern __shared__ Cells shared_memory[];
    SharedRows<ROWS> *own = (SharedRows<ROWS> *)shared_memory + threadIdx.y;
    const SharedRows<ROWS> *previous = own - (threadIdx.y > 0);
    const SharedRows<ROWS> *next = own + (threadIdx.y < blockDim.y - 1);
    const Column column(grid, columns, blockDim.y * ROWS, OVERHANG);
    const Shell<ROWS, OVERHANG> shell(grid, column);
    Staging<ROWS, Unit, OVERHANG> staging(grid, column, own->staged);
    Level<ROWS> levels[DEPTH] = {};

    /* Feeds one plane through every level. */
    const auto turn = [&](int plane, int set, bool near_shell) __attribute__((always_inline))
    {
        Patch<ROWS> patch = staging.load(plane);
#pragma unroll
        for (int l = 0; l < DEPTH; l++) {
            const Cells before = previous->edges[set][l][LAST_EDGE][threadIdx.x];
            const Cells after = next->edges[set][l][0][threadIdx.x];
            own->edges[!set][l][0][threadIdx.x] = patch.row[0];
            own->edges[!set][l][LAST_EDGE][threadIdx.x] = patch.row[ROWS - 1];
            const int leaving = plane - l - 1;
            const bool fixed =
                near_shell & ((leaving == shell.first_plane) | (leaving == shell.last_plane));
            patch = levels[l].feed(patch, before, after, grid.weight,
                                   [&](int r, int c) { return fixed | shell.has(r, c); });
        }
        staging.store(plane, patch);
    };

    /* Most turns have neither of the shell's planes in the pipeline, and need not test for them.
     * Those go in pairs, so that `below` and `centre` change roles instead of registers. */
    const int planes = column.z.end_written - column.z.first_read + DEPTH;
    const int plain_from = shell.first_plane == 0 ? DEPTH + 1 : 0;
    const int plain_to = min(planes, shell.last_plane + 1) - 1;
#pragma unroll 1
    for (int plane = 0; plane < planes; plane++) {
        if (plane >= plain_from && plane % 2 == 0) {
#pragma unroll 1
            for (; plane < plain_to; plane += 2) {
                turn(plane, 0, false);
                turn(plane + 1, 1, false);
            }
            if (plane >= planes)
                break;
        }
        turn(plane, plane % 2, true);
    }
    wait_for_copies<0>();
}

#endif
