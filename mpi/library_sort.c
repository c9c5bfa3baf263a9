/* parlab_mpi_sort(): the tuned variant, on shares of the caller's choosing. */
#include "call.h"
#include "core/fpmode.h"
#include "core/memory.h"
#include "move.h"
#include "problems/sort/sort.h"

extern VARIANT(mpi, sort, tuned);

/* The scratch has room for a copy of the keys, and is not yet in use. */
static void set_nans_aside(MPI_Comm comm, struct task *task, void *room_to_move)
{
    const int64_t numbers = pl_nans_last(keys_of(task), key_room(task), task->threads);
    if ((task->set_aside = pl_reduce(comm, key_room(task) - numbers, MPI_SUM)))
        pl_fronts_first(comm, &task->array[KEYS], numbers, task->scratch, room_to_move);
}

static parlab_status sort_shares(MPI_Comm comm, const struct variant *variant, struct task task)
{
    pl_join_ranks(&task, &comm);
    const int64_t count = task.size[X];
    task.array[KEYS] = array_of_doubles(keys_of(&task), pl_sum_before(comm, count), count);
    task.size[X] = pl_reduce(comm, count, MPI_SUM);
    task.scratch = pl_allocate(scratch_bytes(variant, &task), 1);
    void *room_to_move = pl_allocate(pl_move_bytes(task.ranks), 0);
    const parlab_status status =
        pl_agreed(comm, task.scratch && room_to_move ? PARLAB_OK : PARLAB_NO_MEMORY);
    if (status == PARLAB_OK && task.scratch) {
        const fenv_t callers_mode = fp_enter();
        set_nans_aside(comm, &task, room_to_move);
        variant->run(&task);
        fp_leave(&callers_mode);
    }
    pl_release(task.scratch);
    pl_release(room_to_move);
    return pl_agreed(comm, status);
}

parlab_status parlab_mpi_sort(MPI_Comm comm, double *keys, int64_t count,
                              const parlab_options *options)
{
    const struct variant *variant = &pl_mpi_sort_tuned;
    struct task task;
    parlab_status status = pl_open_private(comm, &comm);
    if (status)
        return status;
    if (!(status = pl_agreed(comm, pl_sort_task(&task, variant, keys, count, options, 1))))
        status = sort_shares(comm, variant, task);
    MPI_Comm_free(&comm);
    return status;
}
