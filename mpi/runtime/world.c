/* The team of all ranks, on a real cluster or a simulated one. */
#include "runtime/world.h"

#include <stdlib.h>

#include "driver/output/writer.h"
#include "support/collectives.h"

static struct mpi_team world;
static int nodes = 1;

int pl_join_world(const char *launcher, MPI_Comm *node)
{
    int provided, ranks;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_Comm own; /* so that no stray message of a variant can reach the harness */
    MPI_Comm_dup(MPI_COMM_WORLD, &own);
    world = pl_mpi_team(own, malloc(pl_team_bytes(ranks)));
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, node);
    MPI_Comm_size(*node, &pl_world.ranks_on_node);
    MPI_Comm_rank(*node, &pl_world.place_on_node);
    nodes = (int)team_sum(&world.team, pl_world.place_on_node == 0);
    pl_world.team = &world.team;
    pl_world.threads = 1;
    pl_world.launcher = pl_label("%s", launcher);
    pl_world.title = pl_label(", ranks %d", ranks);
    return world.holdings ? DONE : fail(FAILED, "out of memory");
}

void pl_leave_world(MPI_Comm *node)
{
    MPI_Barrier(MPI_COMM_WORLD); /* rank 0 has had its say before anyone exits */
    pl_close_rank_states();
    free(world.holdings);
    MPI_Comm_free(&world.comm);
    if (pl_working != MPI_COMM_NULL)
        MPI_Comm_free(&pl_working);
    MPI_Comm_free(node);
    MPI_Finalize();
}

/* Makes `pl_working` the first so many ranks, and MPI_COMM_NULL on the others. */
static void choose_workers(int ranks)
{
    static int chosen;
    if (ranks == chosen)
        return;
    if (pl_working != MPI_COMM_NULL)
        MPI_Comm_free(&pl_working);
    MPI_Comm_split(MPI_COMM_WORLD, world.team.rank < ranks ? 0 : MPI_UNDEFINED, world.team.rank,
                   &pl_working);
    chosen = ranks;
}

int pl_run_on_ranks(const struct clock *clock, const struct variant *variant, struct task *task,
                    struct timing *timing)
{
    choose_workers(task->ranks);
    pl_note_work(pl_working != MPI_COMM_NULL);
    if (pl_working == MPI_COMM_NULL)
        return DONE;
    task->comm = &pl_working;
    MPI_Barrier(pl_working);
    pl_seconds_in_mpi = &timing->communication;
    const int status = clock->time(variant, task, &timing->run);
    pl_seconds_in_mpi = NULL;
    pl_note_return();
    return status;
}

/* It is here, and not with the rest of ranks.h, because the library must never print or exit. */
void pl_migrate(struct task *task, const int *destinations)
{
    if (pl_migrate_on(task_comm(task), task, destinations))
        return;
    if (task->rank == 0) {
        fprintf(stderr,
                "%s: pl_migrate(): a destination is not a rank from 0 to %d, or a rank has no "
                "room for its items\n",
                pl_backend.program, task->ranks - 1);
        MPI_Abort(task_comm(task), FAILED);
    }
    MPI_Barrier(task_comm(task)); /* until rank 0 has spoken */
}

void pl_describe_mpi(struct writer *writer)
{
    char version[MPI_MAX_LIBRARY_VERSION_STRING];
    int length;
    MPI_Get_library_version(version, &length); /* allowed before MPI_Init */
    version[strcspn(version, ",\n")] = '\0';
    pl_put_text(writer, "mpi", version);
    pl_put_number(writer, "ranks_on_node", pl_world.ranks_on_node);
    pl_put_number(writer, "nodes", nodes);
}
