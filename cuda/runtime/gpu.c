/* The memory and the clock of the current GPU, which is the first unless a backend has chosen. */
#include "runtime/gpu.h"

#include <math.h>
#include <stdlib.h>

#include "core/clock.h"
#include "driver/output/writer.h"
#include "errors.h"

#if __has_include(<nvtx3/nvToolsExt.h>)
#include <nvtx3/nvToolsExt.h>
#else /* some distributions package it apart */
#define nvtxRangePushA(name) ((void)0)
#define nvtxRangePop() ((void)0)
#endif

static struct cudaDeviceProp gpu; /* its name is empty until it is open */
static cudaEvent_t started, stopped;

/* Otherwise each kernel is loaded at its first launch, inside the timed run. It is set before
 * main(), because MPI_Init may start CUDA. */
__attribute__((constructor)) static void load_kernels_eagerly(void)
{
    setenv("CUDA_MODULE_LOADING", "EAGER", 0);
}

static int open_gpu(void)
{
    if (gpu.name[0])
        return DONE;
    int device;
    cudaError_t error = cudaEventCreate(&started);
    if (!error && !(error = cudaEventCreate(&stopped)) && !(error = cudaGetDevice(&device)))
        error = cudaGetDeviceProperties(&gpu, device);
    if (!error)
        return DONE;

    int driver = 0;
    cudaDriverGetVersion(&driver);
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    return fail(UNAVAILABLE, "no usable GPU: %s%s",
                driver ? cudaGetErrorString(error) : "no NVIDIA driver is installed",
                visible ? pl_label(" (CUDA_VISIBLE_DEVICES is '%s')", visible).text : "");
}

static struct label gpu_name(void)
{
    return pl_label("%s", gpu.name);
}

static double free_bytes(void)
{
    size_t available, total;
    return cudaMemGetInfo(&available, &total) ? INFINITY : (double)available;
}

static void *allocate(size_t bytes, int colour, int threads)
{
    (void)colour, (void)threads;
    void *memory;
    return cudaMalloc(&memory, bytes ? bytes : 1) ? NULL : memory;
}

static void release(void *memory)
{
    cudaFree(memory);
}

static int copy(void *to, const void *from, size_t bytes, int threads)
{
    (void)threads;
    cudaError_t error = cudaMemcpy(to, from, bytes, cudaMemcpyDefault);
    if (!error) /* a copy may return before it has arrived */
        error = cudaDeviceSynchronize();
    return error ? fail(FAILED, "a copy to or from the GPU failed: %s", cudaGetErrorString(error))
                 : DONE;
}

static const char *pin(void *host, size_t bytes)
{
    if (!bytes || !cudaHostRegister(host, bytes, cudaHostRegisterDefault))
        return NULL;
    return cudaGetErrorString(cudaGetLastError()); /* which clears it, so no variant is blamed */
}

static void unpin(void *host)
{
    struct cudaPointerAttributes about;
    if (host && !cudaPointerGetAttributes(&about, host) && about.type == cudaMemoryTypeHost)
        cudaHostUnregister(host);
}

/* The task's stream is the default one, so that a launch that names none is timed too. But that
 * stream does not wait for a variant's non-blocking ones. Waiting for the whole GPU before the
 * clock stops would add some microseconds, which the exact variants' shortest runs would show. For
 * those, the wait comes afterwards, and counts only if it finds more work. */
static int time_on_gpu(const struct variant *variant, struct task *task, double *seconds)
{
    static const double IDLE_WAIT = 2e-5; /* seconds; an idle GPU answers sooner */
    float milliseconds = 0;
    cudaEventRecord(started, NULL);
    variant->run(task);
    cudaError_t error = cudaGetLastError();
    if (!error && !variant->exact)
        error = cudaDeviceSynchronize();
    if (!error && !(error = cudaEventRecord(stopped, NULL)))
        error = cudaEventSynchronize(stopped);
    const double start = wall_seconds();
    error = error ? error : cudaDeviceSynchronize();
    const double late = wall_seconds() - start;
    error = error ? error : cudaEventElapsedTime(&milliseconds, started, stopped);
    *seconds += milliseconds / 1e3 + (late > IDLE_WAIT ? late : 0);

    if (built_for_another_gpu(error))
        return fail(UNAVAILABLE, "%s: %s. Configure with --with-cuda-arch=%d%d", gpu.name,
                    cudaGetErrorString(error), gpu.major, gpu.minor);
    if (error)
        return fail(FAILED, "%s failed on the GPU: %s%s", variant->name, cudaGetErrorString(error),
                    error == cudaErrorIllegalAddress ? "; compute-sanitizer will say where" : "");
    return DONE;
}

static struct label version_label(int version)
{
    return pl_label("%d.%d", version / 1000, version % 1000 / 10);
}

static void describe(struct writer *writer)
{
    int driver = 0;
    cudaDriverGetVersion(&driver);
    pl_put_text(writer, "cuda_runtime", version_label(CUDART_VERSION).text);
    pl_put_text(writer, "cuda_driver", driver ? version_label(driver).text : NULL);
    if (!gpu.name[0])
        return;
    pl_put_text(writer, "gpu", gpu.name);
    pl_put_text(writer, "compute_capability", pl_label("%d.%d", gpu.major, gpu.minor).text);
    pl_put_number(writer, "multiprocessors", gpu.multiProcessorCount);
    pl_put_number(writer, "gpu_memory", (double)gpu.totalGlobalMem);
}

static void mark(const char *phase)
{
    static bool in_range;
    if (in_range)
        nvtxRangePop();
    if ((in_range = phase))
        nvtxRangePushA(phase);
}

const struct memory_space pl_gpu_memory = {open_gpu, gpu_name, free_bytes,       allocate, release,
                                           copy,     describe, .separate = true, pin,      unpin};
const struct clock pl_gpu_clock = {time_on_gpu, mark};
