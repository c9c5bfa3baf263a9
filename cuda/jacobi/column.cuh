/* Which cells a block of 04_tuned.cu has. Along each axis, it reads DEPTH more cells on each side
 * than it writes, except at the grid's shell:
 *
 *     read    |....----------------....|
 *     write       |----------------|
 *     the next                 |....----------------....|
 */
#ifndef PARLAB_JACOBI_COLUMN_CUH
#define PARLAB_JACOBI_COLUMN_CUH

#include "grid.cuh"
#include "passes.h"

constexpr int DEPTH = JACOBI_PASS;
constexpr int CELLS = 4, LANES = 16, WIDTH = CELLS * LANES; /* of a thread, and a block, along x */

/* How the blocks cover the grid. */
struct Columns {
    int along_x, along_y, planes;
    int shift; /* all but the first along x start this much earlier */
};

struct Range {
    int64_t first_read, first_written, end_written;
};

/* Of column `index` of `count` along x or y. Unless it may overhang, the last is moved back to end
 * with the grid. The shell then falls on the rim of a thread's patch, and no load needs a bound. */
static __device__ __forceinline__ Range range_of(int index, int count, int64_t cells, int width,
                                                 int shift, bool overhang)
{
    const int64_t start = (int64_t)index * (width - 2 * DEPTH) - shift;
    const int64_t first_read = max(start, (int64_t)0);
    return {overhang ? first_read : min(first_read, cells - width), index ? start + DEPTH : 0,
            index == count - 1 ? cells : start + width - DEPTH};
}

struct Column {
    Range x, y, z;

    __device__ __forceinline__ Column(const Grid &grid, Columns all, int height, bool overhang)
    {
        const unsigned row = blockIdx.x / all.along_x;
        x = range_of(blockIdx.x % all.along_x, all.along_x, grid.nx, WIDTH, all.shift, overhang);
        y = range_of(row % all.along_y, all.along_y, grid.ny, height, 0, overhang);
        const int64_t bottom = 1 + (int64_t)(row / all.along_y) * all.planes;
        z = {max((int64_t)0, bottom - DEPTH), bottom, min(grid.nz - 1, bottom + all.planes)};
    }
};

/* A distance to the grid's edge as an int. One that is cut short is still never reached. */
constexpr int NEVER = 1 << 30;
static __device__ __forceinline__ int within_reach(int64_t distance)
{
    return (int)min(distance, (int64_t)NEVER);
}

#endif
