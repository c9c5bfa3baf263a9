/* 05_tuned.cu's kernel for large grids: a warp streams down a strip of the grid.
 *
 * A strip is 192 cells wide, 6 for each lane. Each row that the warp reads passes through a
 * pipeline with one stage (a "level") for each step, and a finished row comes out:
 *
 *     row y -> [level 0] -> row y - 1 -> [level 1] -> row y - 2 ... -> row y - DEPTH
 *                           after 1 step              after 2          after DEPTH
 *
 * A level keeps two rows in registers, and gets its west and east neighbours by shuffle, so warps
 * never wait for each other. Strips overlap by DEPTH cells a side, as in omp/diffusion/04_tuned.c.
 * Shared memory only stages rows: it lets loads run far ahead without taking registers, and keeps
 * global accesses coalesced whatever the grid's width and alignment. */
#ifndef PARLAB_DIFFUSION_STRIPS_CUH
#define PARLAB_DIFFUSION_STRIPS_CUH

#include "async_copy.cuh"
#include "launch.cuh"
#include "passes.h"
#include "problems/stencil.h"

namespace strips
{

constexpr int CELLS = 6, WIDTH = WARP * CELLS;
constexpr int ROWS = 2;   /* per turn of the loop; with one, the levels' registers must be moved */
constexpr int STAGES = 4; /* turns' worth of rows in shared memory, arrived or on their way */
constexpr int DEEPEST = DIFFUSION_PASS; /* 2 * CELLS * DEEPEST registers hold the levels */
constexpr int WARPS_PER_SM = 8;
constexpr int TALLEST = 1280; /* rows in a band; a larger grid takes several waves of warps */

struct alignas(8) Cells {
    float at[CELLS];
};

struct Pass {
    const float *in;
    float *out;
    int64_t nx, ny;
    int strips, band_rows;
};

/* A row's last term comes from the row below, so a level holds its sum up to that term. */
struct Level {
    Cells centre, partial;

    /* Takes the next row, and returns the previous one a step later. */
    __device__ __forceinline__ Cells feed(const Cells &row, bool fix_first, bool fix_last,
                                          bool fix_all)
    {
        const float beyond_west = __shfl_up_sync(~0u, row.at[CELLS - 1], 1);
        const float beyond_east = __shfl_down_sync(~0u, row.at[0], 1);
        Cells done;
#pragma unroll
        for (int c = 0; c < CELLS; c++) {
            /* __fmul_rn is never fused with the next level's addition. */
            done.at[c] = __fmul_rn(0.2f, partial.at[c] + row.at[c]);
            if (fix_all || (c == 0 && fix_first) || (c == CELLS - 1 && fix_last))
                done.at[c] = centre.at[c];
            const float west = c > 0 ? row.at[c - 1] : beyond_west;
            const float east = c < CELLS - 1 ? row.at[c + 1] : beyond_east;
            partial.at[c] = row.at[c] + west + east + centre.at[c];
        }
        centre = row;
        return done;
    }
};

/* The cells that a strip reads but does not write, on each side. */
template <int DEPTH, typename Unit>
constexpr int OVERLAP = (DEPTH * sizeof(float) + sizeof(Unit) - 1) / sizeof(Unit) * sizeof(Unit) /
                        sizeof(float);

/* One warp's band of one strip. Unit is what a lane moves to or from global memory at a time.
 * Rows are counted from the first that the warp reads. */
template <int DEPTH, typename Unit>
struct Band {
    static constexpr int PER_UNIT = sizeof(Unit) / sizeof(float), UNITS = CELLS / PER_UNIT;
    static constexpr int NEVER = 1 << 30;

    Level level[DEPTH];
    Cells (*staged)[WARP];
    const Unit *source;
    Unit *target;
    int64_t stride;
    int lane, rows_to_read, first_written, end_written, top_row, bottom_row;
    bool writes_first_unit, writes_last_unit, fix_first, fix_last;

    /* The last strip is moved left to end with the grid. Both fixed columns then fall on a cell
     * known at compile time, and no load needs a bound. Where that strip covers its neighbour, both
     * write the same values. */
    __device__ __forceinline__ Band(const Pass &pass, Cells (*shared)[WARP])
        : level{}, staged(shared)
    {
        constexpr int overlap = OVERLAP<DEPTH, Unit>;
        const int strip = blockIdx.x % pass.strips, band = blockIdx.x / pass.strips;
        const bool leftmost = strip == 0, rightmost = strip == pass.strips - 1;
        const int64_t left = min(pass.nx - WIDTH, (int64_t)strip * (WIDTH - 2 * overlap));
        const int64_t top = (int64_t)band * pass.band_rows;
        const int64_t bottom = min(pass.ny, top + pass.band_rows);
        const int64_t start = max((int64_t)0, top - DEPTH);

        lane = threadIdx.x;
        stride = pass.nx / PER_UNIT;
        source = (const Unit *)(pass.in + start * pass.nx + left) + lane;
        target = (Unit *)(pass.out + (start - DEPTH) * pass.nx + left) + lane;
        rows_to_read = min(pass.ny, bottom + DEPTH) - start;
        first_written = top - start + DEPTH; /* by then, that many rows have gone in */
        end_written = bottom - start + DEPTH;
        top_row = start == 0 ? 0 : -NEVER;
        bottom_row = min(pass.ny - 1 - start, (int64_t)NEVER);
        writes_first_unit = leftmost || lane * PER_UNIT >= overlap;
        writes_last_unit = rightmost || (WARP - 1 - lane) * PER_UNIT >= overlap;
        fix_first = leftmost && lane == 0;
        fix_last = rightmost && lane == WARP - 1;
    }

    __device__ __forceinline__ Cells *slot(int row, int r) const
    {
        return staged[(row & (STAGES * ROWS - 1)) + r];
    }

    /* Past the end, the last row is read again, to push the rest through the pipeline. */
    __device__ __forceinline__ void fetch(int row)
    {
#pragma unroll
        for (int r = 0; r < ROWS; r++) {
#pragma unroll
            for (int u = 0; u < UNITS; u++)
                start_copy((Unit *)slot(row, r) + lane + u * WARP, source + u * WARP);
            if (row + r + 1 < rows_to_read)
                source += stride;
        }
        end_copy_group();
    }

    __device__ __forceinline__ void store(int row, const Cells (&cells)[ROWS])
    {
        Cells(*leaving)[WARP] = staged + STAGES * ROWS;
#pragma unroll
        for (int r = 0; r < ROWS; r++)
            leaving[r][lane] = cells[r];
        __syncwarp();
#pragma unroll
        for (int r = 0; r < ROWS; r++, target += stride) {
            const bool in_band =
                (unsigned)(row + r - first_written) < (unsigned)(end_written - first_written);
#pragma unroll
            for (int u = 0; u < UNITS; u++) {
                const Unit unit = ((const Unit *)leaving[r])[lane + u * WARP];
                if (in_band & (u > 0 || writes_first_unit) & (u < UNITS - 1 || writes_last_unit))
                    target[u * WARP] = unit;
            }
        }
    }

    /* Feeds ROWS rows through every level. FIXED_ROWS is for the few turns in which the grid's
     * first or last row is in the pipeline. */
    template <bool FIXED_ROWS>
    __device__ __forceinline__ void turn(int row)
    {
        Cells cells[ROWS];
        wait_for_copies<STAGES - 2>();
        __syncwarp();
#pragma unroll
        for (int r = 0; r < ROWS; r++)
            cells[r] = slot(row, r)[lane];
        fetch(row + (STAGES - 1) * ROWS);
#pragma unroll
        for (int l = 0; l < DEPTH; l++)
#pragma unroll
            for (int r = 0; r < ROWS; r++) {
                const int leaving = row + r - l - 1;
                const bool fixed = FIXED_ROWS && (leaving == top_row || leaving == bottom_row);
                cells[r] = level[l].feed(cells[r], fix_first, fix_last, fixed);
            }
        store(row, cells);
    }
};

template <int DEPTH, typename Unit>
static __global__ __launch_bounds__(WARP, WARPS_PER_SM) void advance(Pass pass)
{
    __shared__ Cells staged[(STAGES + 1) * ROWS][WARP];
    Band<DEPTH, Unit> band(pass, staged);
    for (int stage = 0; stage < STAGES - 1; stage++)
        band.fetch(stage * ROWS);

    const int plain_from = band.top_row == 0 ? DEPTH + 1 : 0;
    const int plain_to = min(band.end_written, band.bottom_row) - ROWS + 1;
#pragma unroll 1
    for (int row = 0; row < band.end_written; row += ROWS) {
        if (row >= plain_from) {
#pragma unroll 1
            for (; row < plain_to; row += ROWS)
                band.template turn<false>(row);
            if (row >= band.end_written)
                break;
        }
        band.template turn<true>(row);
    }
    wait_for_copies<0>();
}

/* Bands are as tall as they can be while the warps still fill whole waves of the GPU: each band
 * spends 2 * DEPTH rows on filling and draining its pipeline. */
template <int DEPTH, typename Unit>
static void launch(const task *task, int multiprocessors)
{
    constexpr int overlap = OVERLAP<DEPTH, Unit>;
    const int64_t nx = task->size[X], ny = task->size[Y];
    int resident = WARPS_PER_SM;
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, advance<DEPTH, Unit>, WARP, 0);
    const int64_t wave = max64(1, resident) * multiprocessors;
    const int64_t strips = ceil_div(nx - 2 * overlap, WIDTH - 2 * overlap);
    const int64_t waves = ceil_div(strips * ceil_div(ny, TALLEST), wave);
    const int64_t band_rows = round_up(max64(ceil_div(ny, waves * wave / strips), DEPTH), ROWS);

    const Pass pass = {floats(task, NOW), floats(task, NEXT), nx, ny, (int)strips, (int)band_rows};
    advance<DEPTH, Unit><<<strips * ceil_div(ny, band_rows), WARP, 0, task_stream(task)>>>(pass);
}

struct Kernel {
    int depth;
    void (*any)(const task *, int), (*paired)(const task *, int);
};

/* Shallow passes are bound by memory, and gain nothing from wider accesses. */
const Kernel kernels[] = {
    {DEEPEST, launch<DEEPEST, float>, launch<DEEPEST, float2>},
    {8, launch<8, float>, launch<8, float2>},
    {4, launch<4, float>, launch<4, float>},
    {2, launch<2, float>, launch<2, float>},
    {1, launch<1, float>, launch<1, float>},
};

/* Queues all the task's steps. The grid must be at least WIDTH cells wide. */
static void run(task *task, int deepest, int multiprocessors)
{
    const bool paired = rows_aligned<float2>(task);
    for (int64_t left = task->steps; left > 0;) {
        const Kernel *kernel = kernels;
        while (kernel->depth > min64(left, deepest))
            kernel++;
        (paired ? kernel->paired : kernel->any)(task, multiprocessors);
        swap_grids(task, kernel->depth);
        left -= kernel->depth;
    }
}

} // namespace strips

#endif
