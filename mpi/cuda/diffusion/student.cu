/* Yours to edit: spread this over several GPUs. As it stands, one thread on rank 0's GPU does
 * everything. Begin with your kernel from cuda/diffusion/student.cu.
 *
 * Change `share` below to pl_share_slabs. Each rank's GPU then has rows own.lo[Y] to own.hi[Y] - 1,
 * and room for one more on either side, which holds NaNs until you fill it. MPI cannot read the
 * GPU's memory: mpi/cuda/gpus.h has copy_to_host() and copy_to_gpu(), and array_on_host() is the
 * grid to send from. Use task_comm(task) and pl_neighbour().
 *
 *     make && mpirun -n 3 ./parlab-mpi-cuda check diffusion --variant student */
#include "cuda/gpus.h"
#include "launch.cuh"
#include "problems/diffusion/diffusion.h"

static __global__ void step_student(const float *now, float *next, int64_t nx, int64_t ny)
{
    for (int64_t y = 1; y < ny - 1; y++)
        for (int64_t x = 1; x < nx - 1; x++)
            next[y * nx + x] = diffuse(&now[y * nx + x], nx);
}

static void run(task *task)
{
    const box rows = with_layers(&task->array[NOW], task->array[NOW].own, 1); /* and the halo */
    for (int64_t step = 0; step < task->steps; step++) {
        const float *now = (float *)array_corner(&task->array[NOW], rows);
        float *next = (float *)array_corner(&task->array[NEXT], rows);
        step_student<<<1, 1, 0, task_stream(task)>>>(now, next, task->size[X], box_extent(rows, Y));
        swap_grids(task, 1);
    }
}

VARIANT(mpi_cuda, diffusion, student) = {
    .name = "student",
    .idea = "your own: edit mpi/cuda/diffusion/student.cu",
    .run = run,
    .share = pl_share_nothing,
};
