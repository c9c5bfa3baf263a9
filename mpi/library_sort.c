/* parlab_mpi_sort(): the tuned variant, on shares of the caller's choosing. */
#include <string.h>

#include "call.h"
#include "core/fpmode.h"
#include "core/memory.h"
#include "problems/sort/sort.h"

extern VARIANT(mpi, sort, tuned);

/* This rank's keys as part of all ranks', in rank order, from place `first` on. */
static struct array in_rank_order(MPI_Comm comm, int64_t first, double *keys, int64_t count)
{
    int64_t end;
    MPI_Scan(&count, &end, 1, MPI_INT64_T, MPI_SUM, comm);
    return array_of_doubles(keys, first + end - count, count);
}

/* The scratch has room for a copy of the keys, and is not yet in use. */
static void set_nans_aside(MPI_Comm comm, struct task *task, void *room_to_move)
{
    const int64_t count = key_room(task),
                  numbers = pl_nans_last(keys_of(task), count, task->threads);
    if (!(task->set_aside = pl_reduce(comm, count - numbers, MPI_SUM)))
        return;
    double *copy = task->scratch;
    memcpy(copy, keys_of(task), count * sizeof *copy);
    const struct array parts[] = {
        in_rank_order(comm, 0, copy, numbers),
        in_rank_order(comm, all_keys(task), copy + numbers, count - numbers)};
    for (int i = 0; i < 2; i++)
        pl_move_cells(comm, &task->array[KEYS], &parts[i], room_to_move);
}

static parlab_status sort_shares(MPI_Comm comm, const struct variant *variant, struct task task)
{
    pl_join_ranks(&task, &comm);
    task.array[KEYS] = in_rank_order(comm, 0, keys_of(&task), task.size[X]);
    task.size[X] = pl_reduce(comm, task.size[X], MPI_SUM);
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
