/* Telling a GPU that cannot be used at all from one on which something went wrong. */
#ifndef PARLAB_CUDA_ERRORS_H
#define PARLAB_CUDA_ERRORS_H

#include <cuda_runtime_api.h>
#include <stdbool.h>

static inline bool built_for_another_gpu(cudaError_t error)
{
    return error == cudaErrorNoKernelImageForDevice || error == cudaErrorUnsupportedPtxVersion;
}

#endif
