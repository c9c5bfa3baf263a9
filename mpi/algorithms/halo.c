#include "algorithms/halo.h"

#include "problems/stencil.h"

/* The layers of `own` that face a direction; or, moved `outwards`, the halo beyond them. */
static struct box side(struct box own, const int direction[AXES], int depth, int outwards)
{
    for (int axis = 0; axis < AXES; axis++) {
        if (!direction[axis])
            continue;
        own.lo[axis] =
            direction[axis] < 0 ? own.lo[axis] - outwards : own.hi[axis] - depth + outwards;
        own.hi[axis] = own.lo[axis] + depth;
    }
    return own;
}

static int rank_towards(const struct task *task, const int direction[AXES])
{
    int rank = task->rank;
    for (int axis = 0; axis < AXES; axis++) {
        const int next = pl_neighbour(task, axis, direction[axis]);
        if (next == MPI_PROC_NULL)
            return MPI_PROC_NULL;
        rank += next - task->rank;
    }
    return rank;
}

void pl_halo_open(struct halo *halo, const struct task *task)
{
    const struct array *grid = &task->array[NOW];
    const int depth = task->halo;
    halo->comm = task_comm(task);
    halo->count = 0;
    for (int i = 0; i < 3 * 3 * 3; i++) {
        const int direction[AXES] = {i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1};
        const int axes = !!direction[X] + !!direction[Y] + !!direction[Z];
        const int rank = rank_towards(task, direction);
        if (axes == 0 || axes > depth || rank == MPI_PROC_NULL)
            continue;
        const struct box edge = side(grid->own, direction, depth, 0);
        const struct box beyond = side(grid->own, direction, depth, depth);
        halo->with[halo->count++] =
            (struct neighbour){rank, edge, beyond, pl_box_type(grid->held, edge, grid->element),
                               pl_box_type(grid->held, beyond, grid->element)};
    }
}

void pl_halo_close(struct halo *halo)
{
    for (int i = 0; i < halo->count; i++) {
        MPI_Type_free(&halo->with[i].send);
        MPI_Type_free(&halo->with[i].receive);
    }
}

/* NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it cannot follow a request across calls */
void pl_halo_start(struct halo *halo, const struct array *grid)
{
    MPI_Request *request = halo->requests;
    for (int i = 0; i < halo->count; i++)
        MPI_Irecv(grid->data, 1, halo->with[i].receive, halo->with[i].rank, 0, halo->comm,
                  request++);
    for (int i = 0; i < halo->count; i++)
        MPI_Isend(grid->data, 1, halo->with[i].send, halo->with[i].rank, 0, halo->comm, request++);
}

void pl_halo_finish(struct halo *halo)
{
    MPI_Status statuses[2 * MOST_NEIGHBOURS];
    MPI_Waitall(2 * halo->count, halo->requests, statuses);
}
/* NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker) */
