/* What the CUDA runtime says, as the library's statuses. */
#ifndef PARLAB_CUDA_STATUS_H
#define PARLAB_CUDA_STATUS_H

#include "errors.h"
#include "parlab.h"

/* Clears the error of a call of ours. The shared library has a CUDA runtime of its own, so there
 * nobody else could. */
static inline parlab_status collect_error(void)
{
    const cudaError_t error = cudaGetLastError();
    if (error == cudaErrorMemoryAllocation)
        return PARLAB_NO_MEMORY;
    if (built_for_another_gpu(error))
        return PARLAB_UNAVAILABLE;
    return error ? PARLAB_BACKEND_ERROR : PARLAB_OK;
}

static inline parlab_status find_device(int *device)
{
    if (cudaGetDevice(device))
        return PARLAB_UNAVAILABLE;
    /* An error that the caller has not collected is theirs to see, and would pass for ours. */
    return cudaPeekAtLastError() ? PARLAB_BACKEND_ERROR : PARLAB_OK;
}

/* A kernel that touched ordinary host memory would ruin the caller's whole context. */
static inline parlab_status check_pointer(const void *memory)
{
    struct cudaPointerAttributes about;
    if (cudaPointerGetAttributes(&about, memory))
        return collect_error();
    return about.type == cudaMemoryTypeUnregistered ? PARLAB_INVALID_ARGUMENT : PARLAB_OK;
}

/* For work that the host must wait for, which a graph cannot do. */
static inline parlab_status refuse_capture(cudaStream_t stream)
{
    enum cudaStreamCaptureStatus capturing = cudaStreamCaptureStatusNone;
    if (cudaStreamIsCapturing(stream, &capturing))
        return collect_error();
    return capturing ? PARLAB_INVALID_ARGUMENT : PARLAB_OK;
}

#endif
