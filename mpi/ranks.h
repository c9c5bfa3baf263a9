/* What an MPI variant has beyond its task: a communicator, ways to share a grid, and datatypes. */
#ifndef PARLAB_RANKS_H
#define PARLAB_RANKS_H

#include <mpi.h>

#include "core/task.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Under SimGrid all ranks take turns on one thread, so none may call MPI in a parallel region. */
#ifdef SMPI_SHARED_MALLOC
#define SIMULATED 1
#else
#define SIMULATED 0
#endif

/* Ranks 0 to task->ranks - 1. Nothing else is in flight on it. */
static inline MPI_Comm task_comm(const struct task *task)
{
    return *(const MPI_Comm *)task->comm;
}

/* The rank one share away along an axis (direction -1 or +1), or MPI_PROC_NULL. */
int pl_neighbour(const struct task *task, int axis, int direction);

/* Choices for a variant's `share`, besides pl_share_nothing, which leaves everything on rank 0.
 *
 * For stencils. Shares differ by at most one layer; where there are too few layers to go round, the
 * last ranks stay idle. */
void pl_share_slabs(struct task *task);  /* whole rows (planes in 3-D), and a halo of one */
void pl_share_blocks(struct task *task); /* cuts every axis, for the least surface; halo of one */
void pl_share_deep(struct task *task, int64_t halo);       /* the same, with up to this much halo */
void pl_share_deep_slabs(struct task *task, int64_t halo); /* slabs, likewise */

/* At most `halo`, and less if that would dwarf a share on the task's grid of ranks. */
int pl_affordable_halo(const struct task *task, int halo);

/* For sort: ceil(n / ranks) keys each, for as long as they last. The last ranks may have none. */
void pl_share_keys(struct task *task);
/* For bsort: likewise, but rounded up to a power of two, which pl_power_of_two_share() returns. */
void pl_share_power_of_two(struct task *task);
int64_t pl_power_of_two_share(const struct task *task);

/* Gives the grids this share, and task->halo layers around it along axes from `first_axis` on. */
void pl_hold_share(struct task *task, struct box own, int first_axis);

/* Sends item i of every PL_ITEMS field to rank destinations[i], which may be this one. Collective.
 * The fields then have new memory and a new count. It stops the program if a destination is not a
 * rank, or a rank would have 2^31 items or has no memory. */
void pl_migrate(struct task *task, const int *destinations);

/* Committed datatypes, for counts of any size. Free them with MPI_Type_free. */
MPI_Datatype pl_floats_type(int64_t count);
MPI_Datatype pl_doubles_type(int64_t count);
/* Selects `box` from memory or a file that holds `within`. */
MPI_Datatype pl_box_type(struct box within, struct box box, enum element element);

/* Start a message of any number of doubles, with tag 0. */
void pl_isend_doubles(const double *from, int64_t count, int rank, MPI_Comm comm,
                      MPI_Request *request);
void pl_irecv_doubles(double *to, int64_t count, int rank, MPI_Comm comm, MPI_Request *request);

#ifdef __cplusplus
}
#endif
#endif
