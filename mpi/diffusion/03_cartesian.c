/* Blocks instead of bands.
 *
 * What changed: p ranks form a 2-D grid, so each sends 4n / sqrt(p) cells of an n x n field instead
 * of 2n. A Cartesian communicator names the four neighbours. A column is not contiguous, so a
 * datatype describes it, and MPI gathers and scatters its cells.
 * What limits it: every step still costs a round of messages, and a trip through main memory. */
#include "ranks.h"
#include "step_box.h"

enum { SIDES = 4 };

static void run(struct task *task)
{
    const struct array *now = &task->array[NOW];
    const struct box own = now->own;

    /* MPI lists the slowest axis first. The data is already in place, so ranks keep their order. */
    MPI_Comm grid;
    MPI_Cart_create(task_comm(task), 2, (const int[]){task->cuts[Y], task->cuts[X]},
                    (const int[]){false, false}, false, &grid);
    int neighbour[SIDES]; /* west, east, above, below */
    MPI_Cart_shift(grid, 1, 1, &neighbour[0], &neighbour[1]);
    MPI_Cart_shift(grid, 0, 1, &neighbour[2], &neighbour[3]);

    struct box edge[SIDES];
    MPI_Datatype send[SIDES], receive[SIDES];
    for (int side = 0; side < SIDES; side++) {
        const int axis = side / 2, outwards = side % 2 ? +1 : -1;
        const int64_t at = side % 2 ? own.hi[axis] - 1 : own.lo[axis];
        edge[side] = box_layer(own, axis, at);
        send[side] = pl_box_type(now->held, edge[side], FLOAT32);
        struct box halo = edge[side];
        halo.lo[axis] += outwards;
        halo.hi[axis] += outwards;
        receive[side] = pl_box_type(now->held, halo, FLOAT32);
    }

    for (int64_t step = 0; step < task->steps; step++) {
        MPI_Request requests[2 * SIDES];
        MPI_Status statuses[2 * SIDES];
        for (int side = 0; side < SIDES; side++) {
            MPI_Irecv(now->data, 1, receive[side], neighbour[side], 0, grid, &requests[side]);
            MPI_Isend(now->data, 1, send[side], neighbour[side], 0, grid, &requests[SIDES + side]);
        }
        step_box(task, box_grow(own, 2, -1));
        MPI_Waitall(2 * SIDES, requests, statuses);
        for (int side = 0; side < SIDES; side++)
            step_box(task, edge[side]);
        swap_grids(task, 1);
    }

    for (int side = 0; side < SIDES; side++) {
        MPI_Type_free(&send[side]);
        MPI_Type_free(&receive[side]);
    }
    MPI_Comm_free(&grid);
}

VARIANT(mpi, diffusion, cartesian) = {
    .name = "cartesian",
    .idea = "a 2-D grid of blocks, whose halos shrink as ranks are added",
    .run = run,
    .exact = true,
    .share = pl_share_blocks,
};
