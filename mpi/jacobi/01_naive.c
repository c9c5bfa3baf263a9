/* Slabs of whole planes: mpi/diffusion/01_naive.c, one dimension up.
 *
 * Why it works: before every sweep, all ranks pass a plane towards lower z, and then one towards
 * higher z. MPI_Sendrecv cannot deadlock, however large the planes are.
 * What limits it: a slab is nearly all surface. On 16 ranks a 256^3 grid has 16 planes a rank, and
 * sends 2 of them every sweep. */
#include "ranks.h"
#include "step_box.h"

static void run(struct task *task)
{
    const struct array *now = &task->array[NOW];
    MPI_Datatype plane = pl_floats_type(task->size[X] * task->size[Y]);

    for (int64_t step = 0; step < task->steps; step++) {
        for (int way = -1; way <= +1; way += 2) {
            const int64_t edge = way < 0 ? now->own.lo[Z] : now->own.hi[Z] - 1;
            const int64_t halo = way < 0 ? now->own.hi[Z] : now->own.lo[Z] - 1;
            MPI_Sendrecv(array_at(now, 0, 0, edge), 1, plane, pl_neighbour(task, Z, way), 0,
                         array_at(now, 0, 0, halo), 1, plane, pl_neighbour(task, Z, -way), 0,
                         task_comm(task), MPI_STATUS_IGNORE);
        }
        step_box(task, now->own);
        swap_grids(task, 1);
    }
    MPI_Type_free(&plane);
}

VARIANT(mpi, jacobi, naive) = {
    .name = "naive",
    .idea = "slabs of planes, with halos exchanged by MPI_Sendrecv",
    .run = run,
    .exact = true,
    .share = pl_share_slabs,
};
