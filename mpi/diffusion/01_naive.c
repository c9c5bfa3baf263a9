/* Each rank owns a band of rows, and keeps a copy of the row above it and the row below: its halo.
 *
 * Why it works: before every step the halos are refreshed. MPI_Sendrecv sends and receives at once.
 * Were every rank to call MPI_Send first, all would wait for ever as soon as a row outgrew MPI's
 * buffers. At the ends the neighbour is MPI_PROC_NULL, with which nothing happens.
 * What limits it: no rank computes while rows travel. */
#include "ranks.h"
#include "step_box.h"

static void run(struct task *task)
{
    const struct array *now = &task->array[NOW];
    const int64_t first = now->own.lo[Y], last = now->own.hi[Y] - 1;
    const int up = pl_neighbour(task, Y, -1), down = pl_neighbour(task, Y, +1);
    MPI_Datatype row = pl_floats_type(task->size[X]);

    for (int64_t step = 0; step < task->steps; step++) {
        MPI_Sendrecv(array_at(now, 0, first, 0), 1, row, up, 0,      /* everyone passes a row up */
                     array_at(now, 0, last + 1, 0), 1, row, down, 0, /* so one comes from below */
                     task_comm(task), MPI_STATUS_IGNORE);
        MPI_Sendrecv(array_at(now, 0, last, 0), 1, row, down, 0,    /* and then a row down */
                     array_at(now, 0, first - 1, 0), 1, row, up, 0, /* so one comes from above */
                     task_comm(task), MPI_STATUS_IGNORE);
        step_box(task, now->own);
        swap_grids(task, 1);
    }
    MPI_Type_free(&row);
}

VARIANT(mpi, diffusion, naive) = {
    .name = "naive",
    .idea = "bands of rows, with halos exchanged by MPI_Sendrecv",
    .run = run,
    .exact = true,
    .share = pl_share_slabs,
};
