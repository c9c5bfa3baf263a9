/* What every Jacobi kernel is given. */
#ifndef PARLAB_JACOBI_GRID_CUH
#define PARLAB_JACOBI_GRID_CUH

#include "launch.cuh"
#include "problems/jacobi/jacobi.h"

struct Grid {
    const float *now;
    float *next;
    int64_t nx, ny, nz;
    float weight;
};

static inline Grid grid_of(const task *task)
{
    return {floats(task, NOW), floats(task, NEXT), task->size[X],
            task->size[Y],     task->size[Z],      weight_of(task)};
}

/* Blocks that cover a grid, each with a piece of this many cells. They are numbered along x alone,
 * where a launch has room for the blocks of any shape of grid. */
struct Pieces {
    unsigned along_x, along_y, count;
    int size[AXES];

    Pieces(const task *task, int x, int y, int z)
        : along_x(ceil_div(task->size[X], x)), along_y(ceil_div(task->size[Y], y)),
          count(min64(along_x * (int64_t)along_y * ceil_div(task->size[Z], z), UINT32_MAX)), size{x,
                                                                                                  y,
                                                                                                  z}
    {
    }

    /* The first cell of this block's piece. */
    __device__ int64_t corner(int axis) const
    {
        const unsigned row = blockIdx.x / along_x;
        return (int64_t)size[axis] * (axis == X   ? blockIdx.x % along_x
                                      : axis == Y ? row % along_y
                                                  : row / along_y);
    }
};

/* Queues one sweep of 03_streaming.cu's kernel, from NOW to NEXT. */
void pl_launch_streaming_jacobi(const task *task);

#endif
