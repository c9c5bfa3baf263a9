/* The life of a plan on a communicator, wherever its arrays are. All of it is collective. */
#ifndef PARLAB_MPI_PLANS_H
#define PARLAB_MPI_PLANS_H

#include "library/host/host.h"
#include "library/operations.h"

struct mpi_platform {
    struct platform base;
    /* On operands that every rank has accepted. Returns this rank's status. */
    parlab_status (*run)(struct mpi_plan *plan, const struct operands *operands);
};

/* The base's `execute` and `close`. */
parlab_status pl_execute_on_ranks(parlab_plan *base, const struct operands *operands);
void pl_close_on_ranks(parlab_plan *base);

/* create() and call(), for library/entries.h. */
parlab_status pl_create_on_ranks(const struct mpi_platform *platform, MPI_Comm comm,
                                 parlab_plan **callers, struct request request,
                                 const parlab_options *options);
parlab_status pl_call_on_ranks(const struct mpi_platform *platform, struct plan_cache *cache,
                               MPI_Comm comm, struct request request, struct operands operands,
                               const parlab_options *options);

#endif
