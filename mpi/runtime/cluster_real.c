/* The ranks of a real MPI: processes of their own, started by a launcher. */
#include "runtime/world.h"

#if !SIMULATED
#include <sched.h>
#include <stdlib.h>

#include "core/threads.h"
#include "io/terminal.h"

static MPI_Comm node;

/* A job's cpuset or a container may have far fewer than the node. */
static int usable_cpus(void)
{
    cpu_set_t usable;
    if (sched_getaffinity(0, sizeof usable, &usable))
        memset(&usable, 0xff, sizeof usable);
    MPI_Allreduce(MPI_IN_PLACE, &usable, sizeof usable, MPI_BYTE, MPI_BOR, node);
    return (int)min64(CPU_COUNT(&usable), pl_machine()->cpus_online);
}

static int join(void)
{
    const struct launch launch = pl_launch_from_environment();
    const int status = pl_join_world("mpirun", &node);
    const struct team *team = pl_world.team;
    pl_world.node_cpus = (int)min64(pl_machine()->cpus_online, pl_machine()->cpu_quota);
    pl_world.bound = team_min(team, omp_get_num_procs()) < pl_world.node_cpus;
    pl_yields = pl_world.crowded = team_max(team, pl_world.ranks_on_node > usable_cpus()) > 0;
    if (pl_world.crowded && omp_get_proc_bind() && pl_world.ranks_on_node <= omp_get_num_procs())
        warning("OMP_PROC_BIND or OMP_PLACES has put the ranks of a node on the same CPU. Unset "
                "them, or have the launcher give each rank its own cores");
    if (team->ranks == 1 && launch.variable)
        return fail(BAD_INPUT,
                    "wrong launcher: it started several copies (%s=%s), but each is rank 0 of 1. "
                    "Use the mpirun of the MPI that built this program (see `%s info`), or "
                    "give srun the right --mpi",
                    launch.variable, getenv(launch.variable), pl_backend.program);
    return status;
}

static void leave(void)
{
    pl_leave_world(&node);
}

static int launch_rank(void)
{
    return pl_launch_from_environment().rank;
}

static double sum_on_node(double bytes)
{
    MPI_Allreduce(MPI_IN_PLACE, &bytes, 1, MPI_DOUBLE, MPI_SUM, node);
    return bytes;
}

static void begin_watch(void)
{
    pl_open_rank_states(node);
}

static const struct rank_watch watch = {begin_watch, pl_look_at_ranks, pl_claim_report,
                                        pl_report_ranks, pl_end_ranks};

const struct team_runtime pl_mpi_ranks = {
    join,
    leave,
    launch_rank,
    MPI_Wtime,
    pl_run_on_ranks,
    pl_write_shares,
    sum_on_node,
    " on one node",
    pl_describe_mpi,
    .communicates = true,
    .watch = &watch,
};
#endif
