/* What a plan does across ranks, on shares of the caller's choosing. All of it is collective. */
#ifndef PARLAB_MPI_OPERATIONS_H
#define PARLAB_MPI_OPERATIONS_H

#include "library/mpi_call.h"
#include "library/plan.h"
#include "support/collectives.h"

struct mpi_plan {
    parlab_plan base;
    MPI_Comm comm;        /* private */
    MPI_Comm working;     /* for a stencil: the ranks that have cells, if this one has */
    struct mpi_team team; /* for sort */
};

/* Turns a task that describes this rank's arguments into its part of the whole. */
parlab_status pl_share_among_ranks(struct mpi_plan *plan);
parlab_status pl_run_operation(struct mpi_plan *plan, const struct operands *operands);
float pl_largest_change_on_ranks(parlab_plan *plan);
void pl_step_slab(parlab_plan *plan, const struct array *slab); /* stencil.c */

#endif
