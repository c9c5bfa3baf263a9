/* Compute while the halos travel.
 *
 * What changed: only a band's first and last rows need the halo. So start the messages, update
 * every other row, and wait only then. A rank that is a little late no longer holds up its
 * neighbours, and a network that moves data on its own does so for free.
 * What limits it: a rank sends two whole rows however many ranks there are, while its share of the
 * arithmetic keeps shrinking. */
#include "ranks.h"
#include "step_box.h"

static void step_rows(const struct task *task, int64_t from, int64_t to)
{
    step_box(task, (struct box){{0, from, 0}, {task->size[X], to + 1, 1}});
}

static void run(struct task *task)
{
    const struct array *now = &task->array[NOW];
    const int64_t first = now->own.lo[Y], last = now->own.hi[Y] - 1;
    const int up = pl_neighbour(task, Y, -1), down = pl_neighbour(task, Y, +1);
    MPI_Comm comm = task_comm(task);
    MPI_Datatype row = pl_floats_type(task->size[X]);

    for (int64_t step = 0; step < task->steps; step++) {
        MPI_Request requests[4];
        MPI_Status statuses[4];
        MPI_Irecv(array_at(now, 0, first - 1, 0), 1, row, up, 0, comm, &requests[0]);
        MPI_Irecv(array_at(now, 0, last + 1, 0), 1, row, down, 0, comm, &requests[1]);
        MPI_Isend(array_at(now, 0, first, 0), 1, row, up, 0, comm, &requests[2]);
        MPI_Isend(array_at(now, 0, last, 0), 1, row, down, 0, comm, &requests[3]);

        step_rows(task, first + 1, last - 1);
        MPI_Waitall(4, requests, statuses);
        step_rows(task, first, first);
        step_rows(task, last, last);
        swap_grids(task, 1);
    }
    MPI_Type_free(&row);
}

VARIANT(mpi, diffusion, overlap) = {
    .name = "overlap",
    .idea = "non-blocking halos, hidden behind the inner rows",
    .run = run,
    .exact = true,
    .share = pl_share_slabs,
};
