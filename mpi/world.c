/* The team of all ranks. */
#include "world.h"

#include <stdlib.h>

#include "driver/machine.h"
#include "driver/status.h"

static MPI_Comm node, working = MPI_COMM_NULL;

/* Room for refresh(), taken at the start so that it cannot fail later on one rank. */
static struct holding {
    struct box own, held;
} * holdings;
static MPI_Request *requests;

static int join(void)
{
    const struct launch launch = launch_from_environment();
    int provided;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &team.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &team.ranks);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_size(node, &team.ranks_on_node);
    team.threads = 1;
    crowded = team.ranks_on_node > machine()->cpus_online;

    if (team.ranks == 1 && launch.variable)
        return fail(BAD_INPUT,
                    "wrong launcher: it started several copies (%s=%s), but each is rank 0 of 1. "
                    "Use the mpirun of the MPI that built this program (see `parlab-mpi info`), or "
                    "give srun the right --mpi",
                    launch.variable, getenv(launch.variable));
    holdings = calloc(team.ranks, sizeof *holdings);
    requests = calloc(2 * (size_t)team.ranks, sizeof(MPI_Request));
    return holdings && requests ? DONE : fail(FAILED, "out of memory");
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

/* The collectives are non-blocking only so that patience.c does their waiting. */
void barrier(MPI_Comm comm)
{
    MPI_Request request;
    MPI_Ibarrier(comm, &request);
    wait_for(&request, MPI_STATUS_IGNORE);
}

static void leave(void)

{
    free(holdings);
    free(requests);
    barrier(MPI_COMM_WORLD); /* rank 0 has had its say before anyone exits */
    if (working != MPI_COMM_NULL)
        MPI_Comm_free(&working);
    MPI_Comm_free(&node);
    MPI_Finalize();
}

static double reduce(double value, enum reduction how)
{
    MPI_Request request;
    MPI_Iallreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, how == REDUCE_MAX ? MPI_MAX : MPI_SUM,
                   how == REDUCE_SUM_ON_NODE ? node : MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    return value;
}

static void broadcast(void *bytes, size_t count, int root)
{
    MPI_Request request;
    MPI_Ibcast(bytes, (int)count, MPI_BYTE, root, MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

/* For the check. It assumes nothing about the shares, and does not rely on the exchanges that it
 * checks. */
static void refresh(const struct array *array)
{
    const struct holding mine = {array->own, array->held};
    MPI_Request gathering;
    MPI_Iallgather(&mine, sizeof mine, MPI_BYTE, holdings, sizeof mine, MPI_BYTE, MPI_COMM_WORLD,
                   &gathering);
    MPI_Wait(&gathering, MPI_STATUS_IGNORE);

    int count = 0;
    for (int rank = 0; rank < team.ranks; rank++)
        for (int sending = 0; sending < 2 && rank != team.rank; sending++) {
            const struct box box = sending ? box_meet(mine.own, holdings[rank].held)
                                           : box_meet(holdings[rank].own, mine.held);
            if (!box_volume(box))
                continue;
            MPI_Datatype type = pl_box_type(mine.held, box, array->element);
            if (sending)
                MPI_Isend(array->data, 1, type, rank, 0, MPI_COMM_WORLD, &requests[count++]);
            else
                MPI_Irecv(array->data, 1, type, rank, 0, MPI_COMM_WORLD, &requests[count++]);
            MPI_Type_free(&type);
        }
    for (int i = 0; i < count; i++)
        MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
}

const struct team_operations world_team = {join, leave, reduce, broadcast, refresh, write_shares};
