/* parlab_mpi_cuda.h: the MPI library's plans, with the CUDA library's memory. */
#include <math.h>

#include "core/memory.h"
#include "cuda/algorithms/pinned.h"
#include "cuda/parlab_mpi_cuda.h"
#include "library/copies.h"
#include "library/memory.h"
#include "library/plans.h"
#include "problems/stencil/on_gpu.h"

extern VARIANT(mpi_cuda, diffusion, tuned);
extern VARIANT(mpi_cuda, jacobi, tuned);
extern VARIANT(mpi_cuda, matmul, tuned);

static parlab_status check_gpu(const parlab_plan *plan, const struct operands *operands)
{
    int device;
    parlab_status status = find_device(&device);
    if (status == PARLAB_OK)
        status = check_pointers(plan, operands);
    return status ? status : cudaDeviceSynchronize() ? collect_error() : PARLAB_OK;
}

/* SUMMA cuts its panels from main memory. */
static parlab_status copy_to_main_memory(struct array *matrix, const void *from, int64_t leading)
{
    const size_t column = box_extent(matrix->own, X) * sizeof(double);
    if (!(matrix->host = pl_allocate(array_bytes(matrix), 0)))
        return PARLAB_NO_MEMORY;
    if (box_volume(matrix->own))
        cudaMemcpy2D(matrix->host, column, from, leading * sizeof(double), column,
                     box_extent(matrix->own, Y), cudaMemcpyDefault);
    return collect_error();
}

static parlab_status multiply_blocks(struct mpi_plan *plan, const struct operands *operands)
{
    struct task task = plan->base.task;
    parlab_status status = PARLAB_OK;
    for (int i = 0; i < MATRICES && !status; i++) {
        struct array *matrix = &task.array[i];
        if (i != MATRIX_C && task.ranks > 1) {
            status = copy_to_main_memory(matrix, operands->array[i], operands->leading[i]);
        } else {
            matrix->data = (void *)operands->array[i];
            matrix->held.hi[X] = matrix->held.lo[X] + operands->leading[i];
        }
    }
    if (!(status = pl_agreed(plan->comm, status)))
        plan->base.variant->run(&task);
    pl_release(task.array[MATRIX_A].host);
    pl_release(task.array[MATRIX_B].host);
    return status;
}

static parlab_status run(struct mpi_plan *plan, const struct operands *operands)
{
    parlab_plan *base = &plan->base;
    parlab_status status =
        base->idle ? PARLAB_OK : pl_agreed(plan->comm, check_gpu(base, operands));
    if (status == PARLAB_OK && is_stencil(&base->request))
        pl_run_stencil(base, operands);
    else if (status == PARLAB_OK && !base->idle)
        status = multiply_blocks(plan, operands);
    if (status || base->idle)
        return status;
    cudaDeviceSynchronize();
    return collect_error();
}

/* Both grids have the slab's layers, but only the workspace has halos around them. */
static void copy(const struct task *task, const struct array *to, const struct array *from,
                 struct box box)
{
    const struct array slabs[2] = {as_whole_grid(to, to->own), as_whole_grid(from, to->own)};
    const int axis = to->dims - 1;
    box.lo[axis] -= to->own.lo[axis];
    box.hi[axis] -= to->own.lo[axis];
    if (box_volume(box))
        pl_queue_box_copy(task, &slabs[0], &slabs[1], box);
}

static float largest_change(parlab_plan *plan)
{
    float change = 0;
    if (cudaPeekAtLastError() || pl_largest_change_on_gpu(plan->task.array, &change) ||
        isnan(change))
        change = INFINITY;
    MPI_Allreduce(MPI_IN_PLACE, &change, 1, MPI_FLOAT, MPI_MAX, ((struct mpi_plan *)plan)->comm);
    return change;
}

static const struct mpi_platform gpus = {
    {{&pl_mpi_cuda_diffusion_tuned, &pl_mpi_cuda_jacobi_tuned, NULL, &pl_mpi_cuda_matmul_tuned},
     pl_execute_on_ranks,
     allocate_on_gpu,
     release_on_gpu,
     copy,
     largest_change,
     .close = pl_close_on_ranks},
    run};
static struct plan_cache cache;

void parlab_mpi_cuda_release_memory(void)
{
    pl_empty_cache(&cache);
    pl_release_pinned();
}

#define create(...) pl_create_on_ranks(&gpus, __VA_ARGS__)
#define call(...) pl_call_on_ranks(&gpus, &cache, __VA_ARGS__)
#define ENTRY(name) parlab_mpi_cuda_##name
#define WHERE MPI_Comm comm,
#define THERE comm,
#define ONLY_STENCILS
#include "library/entries.h"

/* entries.h's would need the general product. */
parlab_status parlab_mpi_cuda_matmul(MPI_Comm comm, int64_t m, int64_t n, int64_t k,
                                     const double *a, int64_t lda, const double *b, int64_t ldb,
                                     double *c, int64_t ldc, const parlab_options *options)
{
    return call(comm, gemm_request(PARLAB_NO_TRANSPOSE, PARLAB_NO_TRANSPOSE, m, n, k, 1, 1),
                gemm_operands(a, lda, b, ldb, c, ldc), options);
}
