/* A plan's memory on the GPU, for the libraries of one GPU and of many. */
#ifndef PARLAB_CUDA_LIBRARY_MEMORY_H
#define PARLAB_CUDA_LIBRARY_MEMORY_H

#include "library/plan.h"
#include "library/status.h"

static inline parlab_status allocate_on_gpu(void **memory, size_t bytes)
{
    int device;
    const parlab_status status = find_device(&device);
    return status ? status : cudaMalloc(memory, bytes) ? collect_error() : PARLAB_OK;
}

static inline void release_on_gpu(void *memory)
{
    if (cudaFree(memory))
        collect_error();
}

/* Of everything that the caller has given. */
static inline parlab_status check_pointers(const parlab_plan *plan, const struct operands *operands)
{
    parlab_status status = plan->callers_memory ? check_pointer(plan->callers_memory) : PARLAB_OK;
    for (int i = 0; i < MATRICES && !status; i++)
        if (operands->array[i] && box_volume(plan->task.array[i].own))
            status = check_pointer(operands->array[i]);
    return status;
}

#endif
