/* Bands of rows. All four messages of a step are started before any is waited for. */
#include "problems/diffusion/diffusion.h"
#include "ranks.h"

static void exchange(const struct task *task)
{
    const struct array *now = &task->array[NOW];
    const int64_t top = now->own.lo[Y], bottom = now->own.hi[Y] - 1;
    const int nx = (int)task->size[X];
    const int up = task->rank > 0 ? task->rank - 1 : MPI_PROC_NULL;
    const int down = task->rank < task->ranks - 1 ? task->rank + 1 : MPI_PROC_NULL;
    MPI_Comm comm = task_comm(task);
    MPI_Request requests[4];
    MPI_Status statuses[4];
    MPI_Irecv(array_at(now, 0, top - 1, 0), nx, MPI_FLOAT, up, 0, comm, &requests[0]);
    MPI_Irecv(array_at(now, 0, bottom + 1, 0), nx, MPI_FLOAT, down, 0, comm, &requests[1]);
    MPI_Isend(array_at(now, 0, top, 0), nx, MPI_FLOAT, up, 0, comm, &requests[2]);
    MPI_Isend(array_at(now, 0, bottom, 0), nx, MPI_FLOAT, down, 0, comm, &requests[3]);
    MPI_Waitall(4, requests, statuses);
}

static void run(struct task *task)
{
    const int64_t nx = task->size[X];
    const struct box mine = own_interior(task);
    for (int64_t step = 0; step < task->steps; step++) {
        exchange(task);
        for (int64_t y = mine.lo[Y]; y < mine.hi[Y]; y++) {
            const float *now = array_at(&task->array[NOW], 0, y, 0);
            float *next = array_at(&task->array[NEXT], 0, y, 0);
#pragma omp simd
            for (int64_t x = 1; x < nx - 1; x++)
                next[x] = diffuse(&now[x], nx);
        }
        swap_grids(task, 1);
    }
}

VARIANT(mpi, diffusion, student) = {
    .name = "student",
    .idea = "bands of rows, with non-blocking messages",
    .run = run,
    .share = pl_share_slabs,
};
