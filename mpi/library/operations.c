#include "library/operations.h"

#include <stdlib.h>

#include "core/fpmode.h"
#include "library/gemm_by_copies.h"
#include "problems/sort/nans.h"
#include "problems/stencil/change.h"

static void join_slabs(struct mpi_plan *plan)
{
    struct task *task = &plan->base.task;
    struct box slab = task->array[NOW].own;
    const int dims = task->array[NOW].dims, axis = dims - 1;
    const int64_t layers = task->size[axis];
    slab.lo[axis] = pl_sum_before(plan->comm, layers);
    slab.hi[axis] = slab.lo[axis] + layers;
    task->size[axis] = pl_reduce(plan->comm, layers, MPI_SUM);
    stencil_declare(task, dims);
    task->array[NOW].temporary = true; /* the caller's rows have no room for halos */

    MPI_Comm_split(plan->comm, box_volume(slab) ? 0 : MPI_UNDEFINED, 0, &plan->working);
    if (plan->working == MPI_COMM_NULL) {
        task->rank = task->ranks; /* idle */
        pl_hold_share(task, (struct box){0}, axis);
        return;
    }
    plan->base.variant->share(task); /* as one rank, to learn how deep a halo it would like */
    task->halo = (int)min64(task->halo, pl_reduce(plan->working, layers, MPI_MIN));
    pl_join_ranks(task, &plan->working);
    task->cuts[axis] = task->ranks;
    task->halo = pl_affordable_halo(task, task->halo);
    pl_hold_share(task, slab, axis);
}

static parlab_status join_keys(struct mpi_plan *plan)
{
    struct task *task = &plan->base.task;
    const int64_t count = task->size[X];
    pl_join_ranks(task, &plan->comm);
    task->array[KEYS] = array_of_doubles(NULL, pl_sum_before(plan->comm, count), count);
    task->size[X] = pl_reduce(plan->comm, count, MPI_SUM);
    plan->team = pl_mpi_team(plan->comm, malloc(pl_team_bytes(task->ranks)));
    return plan->team.holdings ? PARLAB_OK : PARLAB_NO_MEMORY;
}

parlab_status pl_share_among_ranks(struct mpi_plan *plan)
{
    /* So many sizes are the whole problem's, and not this rank's. */
    static const int shared_sizes[OPERATIONS] = {[DIFFUSION] = 1, [JACOBI] = 2, [GEMM] = 3};
    parlab_plan *base = &plan->base;
    if (!pl_consistent(plan->comm, &base->task, shared_sizes[base->request.operation]))
        return PARLAB_INVALID_ARGUMENT;
    if (base->request.operation == SORT)
        return join_keys(plan);
    if (is_stencil(&base->request)) {
        join_slabs(plan);
    } else {
        pl_join_ranks(&base->task, &plan->comm);
        base->variant->share(&base->task);
        pl_declare_gemm_copies(base);
    }
    return PARLAB_OK;
}

float pl_largest_change_on_ranks(parlab_plan *plan)
{
    float change = pl_largest_change(plan->task.array, plan->task.threads);
    MPI_Allreduce(MPI_IN_PLACE, &change, 1, MPI_FLOAT, MPI_MAX, ((struct mpi_plan *)plan)->comm);
    return change;
}

static void sort_shares(struct mpi_plan *plan, double *keys)
{
    static double none; /* even to copy nothing, memcpy() needs a pointer */
    struct task *task = &plan->base.task;
    task->array[KEYS].data = keys ? keys : &none;
    const fenv_t callers_mode = fp_enter();
    int64_t numbers;
    /* The scratch can hold a copy of the keys, and is not yet in use. */
    if (pl_set_nans_aside(&plan->team.team, task, task->threads, &numbers))
        pl_send_nans_to_the_end(&plan->team.team, &task->array[KEYS], numbers, task->scratch);
    plan->base.variant->run(task);
    fp_leave(&callers_mode);
}

parlab_status pl_run_operation(struct mpi_plan *plan, const struct operands *operands)
{
    if (is_stencil(&plan->base.request))
        pl_run_stencil(&plan->base, operands);
    else if (!plan->base.idle && operands->operation == SORT)
        sort_shares(plan, (double *)operands->array[0]);
    else if (!plan->base.idle)
        pl_run_gemm_by_copies(&plan->base, operands);
    return PARLAB_OK;
}
