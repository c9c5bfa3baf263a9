/* The MPI backend: each rank holds its share in main memory, and the slowest sets the time. */
#include "driver/backend.h"

#include <string.h>

#include "core/threads.h"
#include "driver/status.h"
#include "driver/writer.h"
#include "world.h"

static int run(const struct variant *variant, struct task *task, struct timing *timing)
{
    MPI_Comm comm = first_ranks(task->ranks);
    if (comm == MPI_COMM_NULL)
        return DONE;
    task->context = &comm;
    omp_set_num_threads(task->threads);

    MPI_Barrier(comm);
    seconds_communicating = 0;
    stopwatch_running = true;
    const double start = MPI_Wtime();
    variant->run(task);
    stopwatch_running = false;
    timing->run += MPI_Wtime() - start;
    timing->communication += seconds_communicating;

    task->context = NULL;
    return DONE;
}

static void describe(struct writer *writer)
{
    char version[MPI_MAX_LIBRARY_VERSION_STRING];
    int length;
    MPI_Get_library_version(version, &length); /* allowed before MPI_Init */
    version[strcspn(version, ",\n")] = '\0';
    put_text(writer, "mpi", version);
    put_number(writer, "ranks_on_node", team.ranks_on_node);
    if (backend.simulator)
        backend.simulator->describe(writer);
}

const struct backend backend = {
    .name = "mpi",
    .program = "parlab-mpi",
    .summary = "the course's problems across MPI ranks, timed and checked",
    .examples =
        "  mpirun -n 4 parlab-mpi diffusion --input field.npy --steps 1000 --output out.npy\n"
        "  mpirun -n 4 parlab-mpi diffusion --variant all --size 4096 --init random\n"
        "  mpirun -n 2 --map-by slot:PE=8 parlab-mpi diffusion --threads 8\n"
        "  mpirun -n 3 parlab-mpi check diffusion --variant student\n"
        "  mpirun -n 2 --map-by node parlab-mpi pingpong\n",
    .team = &world_team,
    .distributed = true,
#if SIMULATED
    .simulator = &simgrid,
#endif
    .run = run,
    .describe = describe,
};
