/* The team of all ranks. */
#include "world.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include "driver/machine.h"
#include "driver/status.h"
#include "move.h"

bool in_team;
MPI_Comm node;
static MPI_Comm working = MPI_COMM_NULL;

static void *room_to_move; /* taken at the start, so that a move cannot fail on one rank */
static struct last_move {
    bool known; /* to that room */
    struct box boxes[2];
} last_move;

/* A job's cpuset or a container may have far fewer than the node. */
static int cpus_of_node(void)
{
    if (backend.simulator)
        return backend.simulator->cpus_of_node();
    cpu_set_t usable;
    if (sched_getaffinity(0, sizeof usable, &usable))
        memset(&usable, 0xff, sizeof usable);
    MPI_Allreduce(MPI_IN_PLACE, &usable, sizeof usable, MPI_BYTE, MPI_BOR, node);
    return (int)min64(CPU_COUNT(&usable), machine()->cpus_online);
}

static int join(void)
{
    if (backend.simulator && !backend.simulator->launcher()) {
        team.operations = &single_process;
        return fail(BAD_INPUT, "this build is for a simulated cluster: start it with the simrun "
                               "that configure made, as in `./simrun -n 256 ./parlab-mpi sort`");
    }
    const struct launch launch = launch_from_environment();
    int provided;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    in_team = true;
    MPI_Comm_rank(MPI_COMM_WORLD, &team.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &team.ranks);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_size(node, &team.ranks_on_node);
    team.threads = 1;
    team.crowded = team_max(team.ranks_on_node > cpus_of_node()) > 0;
    patient = team.crowded && !backend.simulator;

    if (team.ranks == 1 && launch.variable)
        return fail(BAD_INPUT,
                    "wrong launcher: it started several copies (%s=%s), but each is rank 0 of 1. "
                    "Use the mpirun of the MPI that built this program (see `parlab-mpi info`), or "
                    "give srun the right --mpi",
                    launch.variable, getenv(launch.variable));
    room_to_move = malloc(pl_move_bytes(team.ranks));
    return room_to_move ? DONE : fail(FAILED, "out of memory");
}

MPI_Comm first_ranks(int ranks)
{
    static int split_at;
    if (ranks != split_at) {
        if (working != MPI_COMM_NULL)
            MPI_Comm_free(&working);
        MPI_Comm_split(MPI_COMM_WORLD, team.rank < ranks ? 0 : MPI_UNDEFINED, team.rank, &working);
        split_at = ranks;
    }
    return working;
}

static void leave(void)
{
    free(room_to_move);
    MPI_Barrier(MPI_COMM_WORLD); /* rank 0 has had its say before anyone exits */
    if (working != MPI_COMM_NULL)
        MPI_Comm_free(&working);
    MPI_Comm_free(&node);
    MPI_Finalize();
    in_team = false;
}

static double reduce(double value, enum reduction how)
{
    const bool by_node = how == REDUCE_SUM_ON_NODE && !backend.simulator;
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, how == REDUCE_MAX ? MPI_MAX : MPI_SUM,
                  by_node ? node : MPI_COMM_WORLD);
    return value;
}

static void broadcast(void *bytes, size_t count, int root)
{
    MPI_Bcast(bytes, (int)count, MPI_BYTE, root, MPI_COMM_WORLD);
}

/* A check refreshes the same halos many times, and need not gather every rank's boxes for each. */
static void move(const struct array *to, const struct array *from)
{
    const struct box boxes[2] = {to->held, from->own};
    if (team_max(!last_move.known || memcmp(boxes, last_move.boxes, sizeof boxes) != 0) > 0)
        pl_move_cells(MPI_COMM_WORLD, to, from, room_to_move);
    else
        pl_move_again(MPI_COMM_WORLD, to, from, room_to_move);
    last_move = (struct last_move){true, {boxes[0], boxes[1]}};
}

static void fronts_first(const struct array *line, int64_t front, double *copy)
{
    pl_fronts_first(MPI_COMM_WORLD, line, front, copy, room_to_move);
    last_move.known = false;
}

const struct team_operations world_team = {
    join, leave, MPI_Wtime, reduce, broadcast, move, fronts_first, write_shares,
};
