/* parlab_cuda.h: the tuned variants, on the caller's device memory and stream. */
#include <stdlib.h>

#include "library/copies.h"
#include "library/memory.h"
#include "library/pool.h"
#include "library/stencil.h"
#include "matmul/tuned.h"
#include "parlab_cuda.h"
#include "problems/sort/sort.h"

extern VARIANT(cuda, diffusion, tuned);
extern VARIANT(cuda, jacobi, tuned);
extern VARIANT(cuda, sort, tuned);
extern VARIANT(cuda, matmul, tuned);

struct gpu_plan {
    parlab_plan base;
    int device;
};

/* Whether the plan can run now, on these arrays. */
static parlab_status check_gpu(const struct gpu_plan *plan, const struct operands *operands)
{
    const struct task *task = &plan->base.task;
    int device;
    parlab_status status = find_device(&device);
    if (status == PARLAB_OK && device != plan->device)
        return PARLAB_INVALID_ARGUMENT;
    if (status == PARLAB_OK)
        status = check_pointers(&plan->base, operands);
    if (status == PARLAB_OK && has_tolerance(&plan->base.request))
        status = refuse_capture(task->stream); /* the host decides when a tolerance is met */
    return status;
}

static parlab_status queue(parlab_plan *plan, const struct operands *operands)
{
    if (is_stencil(&plan->request)) {
        pl_queue_stencil(plan, operands);
    } else if (!plan->idle && operands->operation == SORT) {
        /* The tuned variant sends NaNs to a bucket of their own, so they need not be set aside. */
        plan->task.array[KEYS].data = (void *)operands->array[0];
        plan->variant->run(&plan->task);
    } else if (!plan->idle) {
        pl_queue_gemm(&plan->task, product_in(plan, operands), form_of(&plan->request));
    }
    return plan->idle ? PARLAB_OK : collect_error();
}

static parlab_status execute(parlab_plan *plan, const struct operands *operands)
{
    parlab_status status = pl_accept_operands(plan, operands);
    if (status || (!plan->idle && (status = check_gpu((struct gpu_plan *)plan, operands))))
        return status;
    return queue(plan, operands);
}

static const struct platform gpu = {
    {&pl_cuda_diffusion_tuned, &pl_cuda_jacobi_tuned, &pl_cuda_sort_tuned, &pl_cuda_matmul_tuned},
    execute,
    allocate_on_gpu,
    release_on_gpu,
    pl_queue_box_copy,
    pl_largest_change_of_plan};

static parlab_status open_plan(struct gpu_plan *plan, cudaStream_t stream,
                               const struct request *request, const parlab_options *options)
{
    struct task *task = &plan->base.task;
    struct settings settings;
    parlab_status status = pl_read_options(options, 1, &settings);
    if (status || (status = pl_open_plan(&plan->base, &gpu, request, settings)))
        return status;
    task->stream = stream;
    if (is_stencil(request))
        pl_declare_gpu_stencil(&plan->base);
    return pl_measure_plan(&plan->base);
}

static parlab_status create(cudaStream_t stream, parlab_plan **callers, struct request request,
                            const parlab_options *options)
{
    struct gpu_plan *plan = calloc(1, sizeof *plan);
    parlab_status status = !callers ? PARLAB_INVALID_ARGUMENT
                           : !plan  ? PARLAB_NO_MEMORY
                                    : open_plan(plan, stream, &request, options);
    if (!status && !(status = find_device(&plan->device)) && !plan->base.settings.callers_workspace)
        do
            status = pl_reserve_workspace(&plan->base);
        while (status == PARLAB_NO_MEMORY && pl_drop_spare_grid(&plan->base));
    return pl_hand_over((parlab_plan *)plan, status, callers);
}

static parlab_status call(cudaStream_t stream, struct request request, struct operands operands,
                          const parlab_options *options)
{
    struct gpu_plan plan = {0};
    parlab_status status = open_plan(&plan, stream, &request, options);
    if (status || (status = pl_check_operands(&plan.base, &operands)) ||
        (!plan.base.idle && (status = find_device(&plan.device))))
        return status;
    if (!plan.base.bytes)
        return execute(&plan.base, &operands);

    void *workspace;
    if ((status = check_gpu(&plan, &operands))) /* so that a refusal allocates nothing */
        return status;
    while (pl_borrow_workspace(plan.device, stream, plan.base.bytes, &workspace))
        if ((status = collect_error()) != PARLAB_NO_MEMORY || !pl_drop_spare_grid(&plan.base))
            return status;
    pl_place_plan(&plan.base, workspace);
    status = queue(&plan.base, &operands);
    const parlab_status returned =
        pl_return_workspace(plan.device, stream, workspace) ? collect_error() : PARLAB_OK;
    return status ? status : returned;
}

parlab_status parlab_cuda_set_stream(parlab_plan *plan, cudaStream_t stream)
{
    if (!plan || plan->platform != &gpu)
        return PARLAB_INVALID_ARGUMENT;
    plan->task.stream = stream;
    return PARLAB_OK;
}

#define ENTRY(name) parlab_cuda_##name
#define WHERE cudaStream_t stream,
#define THERE stream,
#include "library/entries.h"
