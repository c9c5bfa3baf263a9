/* Workspaces for one-shot calls. Such a call returns while its kernels still run, so only CUDA's
 * stream-ordered allocator knows when the memory is free for the next one. */
#ifndef PARLAB_CUDA_POOL_H
#define PARLAB_CUDA_POOL_H

#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif
cudaError_t pl_borrow_workspace(int device, cudaStream_t stream, size_t bytes, void **memory);
/* Once the work that uses it is queued. A GPU without that allocator is waited for. */
cudaError_t pl_return_workspace(int device, cudaStream_t stream, void *memory);
#ifdef __cplusplus
}
#endif

#endif
