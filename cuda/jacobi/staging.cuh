/* How a thread of 04_tuned.cu moves its patch of each plane between the grid and its registers.
 * Planes come in through shared memory, so that their loads can run ahead without taking registers.
 * Unit is what a thread moves to or from global memory at a time. */
#ifndef PARLAB_JACOBI_STAGING_CUH
#define PARLAB_JACOBI_STAGING_CUH

#include "async_copy.cuh"
#include "column.cuh"

constexpr int STAGES = 3; /* planes in shared memory, arrived or on their way */

struct alignas(16) Cells {
    float at[CELLS];
};

template <int ROWS>
struct Patch {
    Cells row[ROWS];
};

template <int ROWS, typename Unit, bool OVERHANG>
class Staging
{
    static constexpr int PER_UNIT = sizeof(Unit) / sizeof(float), UNITS = CELLS / PER_UNIT;

    Cells (*staged)[ROWS][LANES]; /* [STAGES] of them, for this row of threads */
    int stage = 0;                /* the one that holds the next plane */
    const Unit *source;
    Unit *target;
    int64_t row_stride, plane_stride;
    /* Planes are counted from the column's first, and rows and cells from the thread's. */
    int planes_to_read, rows_inside, cells_inside;
    int first_plane, first_row, end_row, first_cell, end_cell; /* what it writes */

    /* Past the end, the last plane is read again, to push the rest through the pipeline. */
    __device__ __forceinline__ void fetch(int plane, int into)
    {
#pragma unroll
        for (int r = 0; r < ROWS; r++)
#pragma unroll
            for (int u = 0; u < UNITS; u++)
                if (!OVERHANG || (r < rows_inside && u * LANES * PER_UNIT < cells_inside))
                    start_copy((Unit *)staged[into][r] + threadIdx.x + u * LANES,
                               source + r * row_stride + u * LANES);
        end_copy_group();
        if (plane + 1 < planes_to_read)
            source += plane_stride;
    }

  public:
    __device__ __forceinline__ Staging(const Grid &g, const Column &column,
                                       Cells (*shared)[ROWS][LANES])
        : staged(shared), row_stride(g.nx / PER_UNIT), plane_stride(row_stride * g.ny)
    {
        const int64_t x = column.x.first_read + threadIdx.x * PER_UNIT;
        const int64_t y = column.y.first_read + threadIdx.y * ROWS, z = column.z.first_read;
        source = (const Unit *)(g.now + (z * g.ny + y) * g.nx + x);
        target = (Unit *)(g.next + ((z - DEPTH) * g.ny + y) * g.nx + x);
        planes_to_read = min(g.nz, column.z.end_written + DEPTH) - z;
        rows_inside = within_reach(g.ny - y), cells_inside = within_reach(g.nx - x);
        first_plane = column.z.first_written - z + DEPTH; /* by then, so many have gone in */
        first_row = column.y.first_written - y, end_row = column.y.end_written - y;
        first_cell = column.x.first_written - x, end_cell = column.x.end_written - x;
        for (int plane = 0; plane < STAGES - 1; plane++)
            fetch(plane, plane);
    }

    /* It has the block's one barrier for each plane. */
    __device__ __forceinline__ Patch<ROWS> load(int plane)
    {
        wait_for_copies<STAGES - 2>();
        __syncthreads();
        Patch<ROWS> patch;
#pragma unroll
        for (int r = 0; r < ROWS; r++)
            patch.row[r] = staged[stage][r][threadIdx.x];
        fetch(plane + STAGES - 1, stage ? stage - 1 : STAGES - 1);
        return patch;
    }

    /* Stores what came out of the pipeline when that plane went in. Single floats go through the
     * stage that was just emptied, to coalesce. */
    __device__ __forceinline__ void store(int plane, const Patch<ROWS> &done)
    {
        if (UNITS > 1) {
#pragma unroll
            for (int r = 0; r < ROWS; r++)
                staged[stage][r][threadIdx.x] = done.row[r];
            __syncwarp();
        }
        if (plane >= first_plane) {
#pragma unroll
            for (int r = 0; r < ROWS; r++)
#pragma unroll
                for (int u = 0; u < UNITS; u++) {
                    const int cell = u * LANES * PER_UNIT;
                    const Unit unit =
                        UNITS > 1 ? ((const Unit *)staged[stage][r])[threadIdx.x + u * LANES]
                                  : *(const Unit *)&done.row[r];
                    if ((r >= first_row) & (r < end_row) & (cell >= first_cell) & (cell < end_cell))
                        target[r * row_stride + u * LANES] = unit;
                }
        }
        target += plane_stride;
        stage = stage + 1 < STAGES ? stage + 1 : 0;
    }
};

#endif
