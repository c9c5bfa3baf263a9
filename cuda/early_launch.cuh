/* Programmatic dependent launch: the GPU starts a kernel while the one before it in the stream is
 * still finishing. That saves about a microsecond for each launch. It needs compute capability 9.0,
 * and CUDA 12.3 to be captured in a graph. Without them these are ordinary launches. */
#ifndef PARLAB_EARLY_LAUNCH_CUH
#define PARLAB_EARLY_LAUNCH_CUH

#include "launch.cuh"

/* A kernel that is launched early must call this before it touches global memory. */
static __device__ __forceinline__ void wait_for_previous_kernel()
{
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

/* This asks about the kernel and not the GPU: a new GPU can run code that was compiled for an old
 * one, and that code does not wait. */
template <typename Argument>
static bool can_launch_early(void (*kernel)(Argument))
{
    cudaFuncAttributes about;
    int driver;
    return !cudaFuncGetAttributes(&about, kernel) && about.ptxVersion >= 90 &&
           !cudaDriverGetVersion(&driver) && driver >= 12030;
}

/* kernel<<<blocks, block, shared, stream>>>(argument), early if asked. */
template <typename Argument>
static void launch_kernel(void (*kernel)(Argument), dim3 blocks, dim3 block, size_t shared,
                          cudaStream_t stream, bool early, Argument argument)
{
#if CUDART_VERSION >= 12030
    cudaLaunchAttribute attribute = {cudaLaunchAttributeProgrammaticStreamSerialization};
    attribute.val.programmaticStreamSerializationAllowed = early;
    const cudaLaunchConfig_t config = {blocks, block, shared, stream, &attribute, 1};
    cudaLaunchKernelEx(&config, kernel, argument);
#else
    (void)early;
    kernel<<<blocks, block, shared, stream>>>(argument);
#endif
}

#endif
