/* parlab_mpi.h. plans.c has the life of a plan, and operations.c what it does. */
#include "core/memory.h"
#include "library/plans.h"

extern VARIANT(mpi, diffusion, tuned);
extern VARIANT(mpi, jacobi, tuned);
extern VARIANT(mpi, sort, tuned);
extern VARIANT(mpi, matmul, tuned);

static const struct mpi_platform ranks = {
    {{&pl_mpi_diffusion_tuned, &pl_mpi_jacobi_tuned, &pl_mpi_sort_tuned, &pl_mpi_matmul_tuned},
     pl_execute_on_ranks,
     pl_host_allocate,
     pl_release,
     pl_host_copy,
     pl_largest_change_on_ranks,
     .step_in_place = pl_step_slab,
     .close = pl_close_on_ranks},
    pl_run_operation};
static struct plan_cache cache;

void parlab_mpi_release_memory(void)
{
    pl_empty_cache(&cache);
}

parlab_status parlab_mpi_matmul_blocks(MPI_Comm comm, int64_t m, int64_t n, int64_t k,
                                       parlab_block blocks[3])
{
    const struct request request =
        gemm_request(PARLAB_NO_TRANSPOSE, PARLAB_NO_TRANSPOSE, m, n, k, 1, 1);
    struct task task = {0};
    parlab_status status = blocks ? pl_check_communicator(comm) : PARLAB_INVALID_ARGUMENT;
    if (status || (status = pl_declare_request(&task, &request)))
        return status;
    task_defaults(&task, &pl_mpi_matmul_tuned);
    pl_join_ranks(&task, &comm);
    pl_mpi_matmul_tuned.share(&task);
    for (int i = 0; i < MATRICES; i++) {
        const struct box own = task.array[i].own;
        blocks[i] = (parlab_block){own.lo[X], box_extent(own, X), own.lo[Y], box_extent(own, Y)};
    }
    return PARLAB_OK;
}

#define create(...) pl_create_on_ranks(&ranks, __VA_ARGS__)
#define call(...) pl_call_on_ranks(&ranks, &cache, __VA_ARGS__)
#define ENTRY(name) parlab_mpi_##name
#define WHERE MPI_Comm comm,
#define THERE comm,
#include "library/entries.h"
