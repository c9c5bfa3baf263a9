/* What the mock of CUDA's runtime offers to the stand-ins for its kernels. */
#ifndef PARLAB_MOCK_GPU_H
#define PARLAB_MOCK_GPU_H

#include <cuda_runtime_api.h>
#include <stddef.h>

/* Queues a call of `kernel` with a copy of its arguments. */
void mock_launch(cudaStream_t stream, void (*kernel)(void *), const void *arguments, size_t bytes);
/* Where so many bytes of the GPU's memory really are. It aborts unless one allocation has them. */
void *mock_reach(const void *address, size_t bytes);

#endif
