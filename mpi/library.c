/* parlab_mpi.h: the tuned variants, on slabs that the caller has dealt out. */
#include "core/library.h"

#include <string.h>

#include "core/memory.h"
#include "parlab_mpi.h"
#include "problems/stencil.h"
#include "ranks.h"

extern VARIANT(mpi, diffusion, tuned);
extern VARIANT(mpi, jacobi, tuned);

/* Variants do not look at MPI's return codes, so a handler on our communicators takes note. */
static _Thread_local bool mpi_failed;

static void note_error(MPI_Comm *comm, int *error, ...)
{
    (void)comm, (void)error;
    mpi_failed = true;
}

static parlab_status open_private(MPI_Comm callers, MPI_Comm *comm)
{
    int started, ended, between_groups = 0;
    MPI_Initialized(&started);
    MPI_Finalized(&ended);
    if (!started || ended)
        return PARLAB_UNAVAILABLE;
    if (callers == MPI_COMM_NULL || MPI_Comm_test_inter(callers, &between_groups) || between_groups)
        return PARLAB_INVALID_ARGUMENT;
    if (MPI_Comm_dup(callers, comm))
        return PARLAB_BACKEND_ERROR;
    MPI_Errhandler handler;
    MPI_Comm_create_errhandler(note_error, &handler);
    MPI_Comm_set_errhandler(*comm, handler);
    MPI_Errhandler_free(&handler);
    mpi_failed = false;
    return PARLAB_OK;
}

static int64_t reduce(MPI_Comm comm, int64_t value, MPI_Op op)
{
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT64_T, op, comm);
    return value;
}

static parlab_status agreed(MPI_Comm comm, parlab_status status)
{
    return (parlab_status)reduce(comm, mpi_failed ? PARLAB_BACKEND_ERROR : status, MPI_MAX);
}

/* Whether all ranks were given the same arguments, their number of layers aside. */
static bool consistent(MPI_Comm comm, const struct task *task, int slab_axis)
{
    struct {
        int64_t size[AXES], steps;
        double parameter[MAX_PARAMETERS];
    } mine = {.steps = task->steps};
    unsigned char first[sizeof mine];
    memcpy(mine.size, task->size, slab_axis * sizeof *mine.size);
    memcpy(mine.parameter, task->parameter, sizeof mine.parameter);
    memcpy(first, &mine, sizeof mine);
    MPI_Bcast(first, sizeof first, MPI_BYTE, 0, comm);
    return reduce(comm, !memcmp(first, (const unsigned char *)&mine, sizeof mine), MPI_MIN);
}

/* Turns a task that describes one slab into this rank's part of the whole. Returns the slab. */
static struct array join_slabs(MPI_Comm comm, const struct variant *variant, struct task *task)
{
    struct array slab = task->array[NOW];
    const int axis = slab.dims - 1;
    const int64_t layers = task->size[axis];
    MPI_Scan(&layers, &slab.own.hi[axis], 1, MPI_INT64_T, MPI_SUM, comm);
    slab.own.lo[axis] = slab.own.hi[axis] - layers;
    slab.held = slab.own;
    task->size[axis] = reduce(comm, layers, MPI_SUM);
    stencil_declare(task, slab.dims);

    variant->share(task); /* as one rank, to learn how deep a halo it would like */
    task->halo = (int)min64(task->halo, reduce(comm, layers, MPI_MIN));
    MPI_Comm_rank(comm, &task->rank);
    MPI_Comm_size(comm, &task->ranks);
    task->cuts[axis] = task->ranks;
    pl_hold_share(task, slab.own, axis);
    return slab;
}

static parlab_status run_slabs(MPI_Comm comm, const struct variant *variant, struct task *task)
{
    const struct array slab = join_slabs(comm, variant, task);
    const size_t bytes = array_bytes(&task->array[NOW]);
    void *memory[] = {pl_allocate(bytes, 0), pl_allocate(bytes, 1),
                      pl_allocate(scratch_bytes(variant, task), 2)};
    const parlab_status status =
        agreed(comm, memory[0] && memory[1] && memory[2] ? PARLAB_OK : PARLAB_NO_MEMORY);
    if (status == PARLAB_OK) {
        for (int i = NOW; i <= NEXT; i++) {
            task->array[i].data = memory[i];
            pl_array_copy(&task->array[i], &slab, slab.own, task->threads);
        }
        task->scratch = memory[2];
        task->context = &comm;
        variant->run(task);
        task->context = NULL;
        pl_array_copy(&slab, &task->array[NOW], slab.own, task->threads);
    }
    for (int i = 0; i < 3; i++)
        pl_release(memory[i]);
    return status;
}

static parlab_status run_stencil(MPI_Comm callers, struct stencil_call call)
{
    MPI_Comm comm, working = MPI_COMM_NULL;
    parlab_status status = open_private(callers, &comm);
    if (status)
        return status;
    struct task task;
    status = agreed(comm, pl_stencil_task(&task, &call, 1));
    if (status == PARLAB_OK && !consistent(comm, &task, call.dims - 1))
        status = PARLAB_INVALID_ARGUMENT;

    if (status == PARLAB_OK && task.steps > 0) {
        int level;
        MPI_Query_thread(&level);
        if (level < MPI_THREAD_FUNNELED)
            task.threads = 1;
        MPI_Comm_split(comm, box_volume(task.array[NOW].own) ? 0 : MPI_UNDEFINED, 0, &working);
        if (working != MPI_COMM_NULL) {
            status = run_slabs(working, call.variant, &task);
            MPI_Comm_free(&working);
        }
        status = agreed(comm, status);
    }
    MPI_Comm_free(&comm);
    return status;
}

parlab_status parlab_mpi_diffusion(MPI_Comm comm, float *rows, int64_t nx, int64_t count,
                                   int64_t steps, const parlab_options *options)
{
    return run_stencil(comm,
                       (struct stencil_call){
                           &pl_mpi_diffusion_tuned, rows, 2, {nx, count, 1}, steps, {0}, options});
}

parlab_status parlab_mpi_jacobi(MPI_Comm comm, float *planes, int64_t nx, int64_t ny, int64_t count,
                                float weight, int64_t steps, const parlab_options *options)
{
    return run_stencil(
        comm, (struct stencil_call){
                  &pl_mpi_jacobi_tuned, planes, 3, {nx, ny, count}, steps, {weight}, options});
}
