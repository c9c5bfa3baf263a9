#include "library/plans.h"

#include <stdlib.h>

parlab_status pl_execute_on_ranks(parlab_plan *base, const struct operands *operands)
{
    struct mpi_plan *plan = (struct mpi_plan *)base;
    parlab_status status = pl_check_communicator(plan->comm);
    if (status || (status = pl_agreed(plan->comm, pl_accept_operands(base, operands))))
        return status;
    return pl_agreed(plan->comm,
                     ((const struct mpi_platform *)base->platform)->run(plan, operands));
}

/* It may be repeated, and may come after MPI has ended. */
void pl_close_on_ranks(parlab_plan *base)
{
    struct mpi_plan *plan = (struct mpi_plan *)base;
    if (pl_check_communicator(plan->working) == PARLAB_OK)
        MPI_Comm_free(&plan->working);
    if (pl_check_communicator(plan->comm) == PARLAB_OK)
        MPI_Comm_free(&plan->comm);
    free(plan->team.holdings);
    plan->team.holdings = NULL;
}

/* Collective, also for a rank that has no `plan` and brings only its `status`. Close the plan
 * afterwards, whatever the result. */
static parlab_status open_plan(const struct platform *platform, MPI_Comm callers,
                               struct mpi_plan *plan, parlab_status status,
                               const struct request *request, const parlab_options *options)
{
    MPI_Comm comm = MPI_COMM_NULL;
    const parlab_status of_mpi = pl_open_private(callers, &comm);
    if (plan) {
        plan->base.platform = platform;
        plan->comm = comm;
        plan->working = MPI_COMM_NULL;
    }
    if (of_mpi)
        return of_mpi;
    if (!plan) {
        status = pl_agreed(comm, PARLAB_NO_MEMORY);
        MPI_Comm_free(&comm);
        return status;
    }
    struct settings settings;
    if (!status && !(status = pl_read_options(options, 1, &settings)))
        status = pl_open_plan(&plan->base, platform, request, settings);
    if ((status = pl_agreed(comm, status)))
        return status;
    status = pl_share_among_ranks(plan);
    return pl_agreed(comm, status ? status : pl_measure_plan(&plan->base));
}

parlab_status pl_create_on_ranks(const struct mpi_platform *platform, MPI_Comm comm,
                                 parlab_plan **callers, struct request request,
                                 const parlab_options *options)
{
    struct mpi_plan *plan = calloc(1, sizeof *plan);
    parlab_status status =
        open_plan(&platform->base, comm, plan, callers ? PARLAB_OK : PARLAB_INVALID_ARGUMENT,
                  &request, options);
    if (plan && status == PARLAB_OK)
        status = pl_agreed(plan->comm, plan->base.settings.callers_workspace
                                           ? PARLAB_OK
                                           : pl_reserve_workspace(&plan->base));
    return pl_hand_over((parlab_plan *)plan, status, callers);
}

/* Only the workspace is used again. The caller may free a communicator between two calls. */
parlab_status pl_call_on_ranks(const struct mpi_platform *platform, struct plan_cache *cache,
                               MPI_Comm comm, struct request request, struct operands operands,
                               const parlab_options *options)
{
    parlab_plan *base = pl_take_plan(cache, sizeof(struct mpi_plan));
    struct mpi_plan *plan = (struct mpi_plan *)base;
    parlab_status status = open_plan(&platform->base, comm, plan, PARLAB_OK, &request, options);
    if (!plan)
        return status;
    if (status == PARLAB_OK) {
        status = pl_check_operands(base, &operands);
        status = pl_agreed(plan->comm, status ? status : pl_reserve_workspace(base));
    }
    if (status == PARLAB_OK)
        status = pl_execute_on_ranks(base, &operands);
    pl_close_on_ranks(base);
    pl_keep_plan(cache, base);
    return status;
}
