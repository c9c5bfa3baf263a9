/* parlab_cuda.h: the tuned variants, on the caller's device memory and stream. */
#include "core/library.h"

#include "errors.h"
#include "parlab_cuda.h"
#include "problems/stencil.h"

extern VARIANT(cuda, diffusion, tuned);
extern VARIANT(cuda, jacobi, tuned);

static parlab_status status_of(cudaError_t error)
{
    if (error == cudaErrorMemoryAllocation)
        return PARLAB_NO_MEMORY;
    if (built_for_another_gpu(error))
        return PARLAB_UNAVAILABLE;
    return error ? PARLAB_BACKEND_ERROR : PARLAB_OK;
}

/* A kernel that touched ordinary host memory would ruin the caller's whole context. */
static parlab_status check_pointer(const void *memory)
{
    struct cudaPointerAttributes about;
    if (cudaPointerGetAttributes(&about, memory))
        return PARLAB_BACKEND_ERROR;
    return about.type == cudaMemoryTypeUnregistered ? PARLAB_INVALID_ARGUMENT : PARLAB_OK;
}

static cudaError_t queue_stencil(const struct variant *variant, struct task *task, void *second,
                                 cudaStream_t stream)
{
    void *field = task->array[NOW].data;
    const size_t bytes = array_bytes(&task->array[NOW]);
    cudaError_t error = cudaMemcpyAsync(second, field, bytes, cudaMemcpyDefault, stream);
    if (error)
        return error;
    task->array[NEXT].data = second;
    task->context = stream;
    variant->run(task);
    error = cudaGetLastError();
    if (error || task->array[NOW].data == field)
        return error;
    return cudaMemcpyAsync(field, second, bytes, cudaMemcpyDefault, stream);
}

static parlab_status run_stencil(cudaStream_t stream, struct stencil_call call)
{
    struct task task;
    parlab_status status = pl_stencil_task(&task, &call, 1);
    int device, pools = 0;
    if (status || !task.steps || !box_volume(own_interior(&task)))
        return status;
    if (cudaGetDevice(&device))
        return PARLAB_UNAVAILABLE;
    /* An error that the caller has not collected is theirs to see, and would pass for ours. */
    if (cudaPeekAtLastError())
        return PARLAB_BACKEND_ERROR;
    if ((status = check_pointer(task.array[NOW].data)))
        return status;

    void *second;
    const size_t bytes = array_bytes(&task.array[NOW]);
    cudaDeviceGetAttribute(&pools, cudaDevAttrMemoryPoolsSupported, device);
    if (pools ? cudaMallocAsync(&second, bytes, stream) : cudaMalloc(&second, bytes))
        return status_of(cudaGetLastError());
    const cudaError_t error = queue_stencil(call.variant, &task, second, stream);
    if (!pools)
        cudaStreamSynchronize(stream);
    const cudaError_t freed = pools ? cudaFreeAsync(second, stream) : cudaFree(second);
    return status_of(error ? error : freed);
}

parlab_status parlab_cuda_diffusion(cudaStream_t stream, float *field, int64_t nx, int64_t ny,
                                    int64_t steps, const parlab_options *options)
{
    return run_stencil(stream,
                       (struct stencil_call){
                           &pl_cuda_diffusion_tuned, field, 2, {nx, ny, 1}, steps, {0}, options});
}

parlab_status parlab_cuda_jacobi(cudaStream_t stream, float *field, int64_t nx, int64_t ny,
                                 int64_t nz, float weight, int64_t steps,
                                 const parlab_options *options)
{
    return run_stencil(
        stream, (struct stencil_call){
                    &pl_cuda_jacobi_tuned, field, 3, {nx, ny, nz}, steps, {weight}, options});
}
