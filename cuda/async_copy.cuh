/* Copies from global to shared memory that need no registers and do not stall the thread. Before
 * compute capability 8.0 they are ordinary copies, done by the time they return. */
#ifndef PARLAB_ASYNC_COPY_CUH
#define PARLAB_ASYNC_COPY_CUH

#include <cuda_runtime.h>

template <typename T>
__device__ __forceinline__ void start_copy(T *shared, const T *global)
{
#if __CUDA_ARCH__ >= 800
    const unsigned to = (unsigned)__cvta_generic_to_shared(shared);
    if (sizeof(T) == 16) /* the only size that can bypass the L1 cache */
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(to), "l"(global) : "memory");
    else
        asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(to), "l"(global),
                     "n"(sizeof(T))
                     : "memory");
#else
    *shared = *global;
#endif
}

/* The same if `wanted`. Otherwise it reads nothing, and writes zeros. */
template <typename T>
__device__ __forceinline__ void start_copy_or_zero(T *shared, const T *global, bool wanted)
{
#if __CUDA_ARCH__ >= 800
    const unsigned to = (unsigned)__cvta_generic_to_shared(shared), bytes = wanted ? sizeof(T) : 0;
    if (sizeof(T) == 16)
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(to), "l"(global),
                     "r"(bytes)
                     : "memory");
    else
        asm volatile("cp.async.ca.shared.global [%0], [%1], %2, %3;" ::"r"(to), "l"(global),
                     "n"(sizeof(T)), "r"(bytes)
                     : "memory");
#else
    *shared = wanted ? *global : T{};
#endif
}

/* Makes one group of the copies that this thread has started since the last group. */
__device__ __forceinline__ void end_copy_group()
{
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.commit_group;" ::: "memory");
#endif
}

/* Waits for all of this thread's groups but the newest PENDING. */
template <int PENDING>
__device__ __forceinline__ void wait_for_copies()
{
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_group %0;" ::"n"(PENDING) : "memory");
#endif
}

#endif
