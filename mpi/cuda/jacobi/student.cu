/* Yours to edit: spread this over several GPUs. As it stands, one thread on rank 0's GPU does
 * everything. Begin with your kernel from cuda/jacobi/student.cu.
 *
 * Change `share` below to pl_share_slabs. Each rank's GPU then has planes own.lo[Z] to
 * own.hi[Z] - 1, and room for one more on either side, which holds NaNs until you fill it. MPI
 * cannot read the GPU's memory: mpi/cuda/gpus.h has copy_to_host() and copy_to_gpu(), and
 * array_on_host() is the grid to send from. Use task_comm(task) and pl_neighbour().
 *
 *     make && mpirun -n 3 ./parlab-mpi-cuda check jacobi --variant student */
#include "cuda/gpus.h"
#include "launch.cuh"
#include "problems/jacobi/jacobi.h"

static __global__ void sweep_student(const float *now, float *next, int64_t nx, int64_t ny,
                                     int64_t nz, float weight)
{
    for (int64_t z = 1; z < nz - 1; z++)
        for (int64_t y = 1; y < ny - 1; y++)
            for (int64_t x = 1; x < nx - 1; x++) {
                const int64_t i = (z * ny + y) * nx + x;
                next[i] = relax(&now[i], nx, nx * ny, weight);
            }
}

static void run(task *task)
{
    const box planes = with_layers(&task->array[NOW], task->array[NOW].own, 1); /* and the halo */
    for (int64_t step = 0; step < task->steps; step++) {
        const float *now = (float *)array_corner(&task->array[NOW], planes);
        float *next = (float *)array_corner(&task->array[NEXT], planes);
        sweep_student<<<1, 1, 0, task_stream(task)>>>(now, next, task->size[X], task->size[Y],
                                                      box_extent(planes, Z), weight_of(task));
        swap_grids(task, 1);
    }
}

VARIANT(mpi_cuda, jacobi, student) = {
    .name = "student",
    .idea = "your own: edit mpi/cuda/jacobi/student.cu",
    .run = run,
    .share = pl_share_nothing,
};
