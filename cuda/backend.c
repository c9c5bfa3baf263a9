/* The CUDA backend: arrays in the first visible GPU's memory, timed by the GPU's own clock. */
#include "driver/backend.h"

#include <math.h>
#include <stdlib.h>

#include "difference.h"
#include "driver/machine.h"
#include "driver/status.h"
#include "driver/team.h"
#include "driver/writer.h"
#include "errors.h"

#if __has_include(<nvtx3/nvToolsExt.h>)
#include <nvtx3/nvToolsExt.h>
#else /* some distributions package it apart */
#define nvtxRangePushA(name) ((void)0)
#define nvtxRangePop() ((void)0)
#endif

static struct cudaDeviceProp gpu; /* its name is empty until it is open */
static cudaEvent_t started, stopped;

static int open_gpu(void)
{
    /* Otherwise each kernel is loaded at its first launch, inside the timed run. */
    setenv("CUDA_MODULE_LOADING", "EAGER", 0);
    cudaError_t error = cudaEventCreate(&started);
    if (!error && !(error = cudaEventCreate(&stopped)))
        error = cudaGetDeviceProperties(&gpu, 0);
    if (!error)
        return DONE;

    int driver = 0;
    cudaDriverGetVersion(&driver);
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    return fail(UNAVAILABLE, "no usable GPU: %s%s",
                driver ? cudaGetErrorString(error) : "no NVIDIA driver is installed",
                visible ? label(" (CUDA_VISIBLE_DEVICES is '%s')", visible).text : "");
}

static const char *gpu_name(void)
{
    return gpu.name;
}

static double free_bytes(void)
{
    size_t available, total;
    return cudaMemGetInfo(&available, &total) ? INFINITY : (double)available;
}

static void *allocate(size_t bytes)
{
    void *memory;
    return cudaMalloc(&memory, bytes ? bytes : 1) ? NULL : memory;
}

static void release(void *memory)
{
    cudaFree(memory);
}

static int copy(void *to, const void *from, size_t bytes, double *seconds)
{
    const double start = wall_seconds();
    cudaError_t error = cudaMemcpy(to, from, bytes, cudaMemcpyDefault);
    if (!error) /* a copy may return before it has arrived */
        error = cudaDeviceSynchronize();
    *seconds += wall_seconds() - start;
    return error ? fail(FAILED, "a copy to or from the GPU failed: %s", cudaGetErrorString(error))
                 : DONE;
}

static int largest_difference(const float *a, const float *b, int64_t count, float *largest)
{
    const cudaError_t error = largest_difference_on_gpu(a, b, count, largest);
    return error ? fail(FAILED, "comparing on the GPU failed: %s", cudaGetErrorString(error))
                 : DONE;
}

/* The task's stream is the default one, so that a launch that names none is timed too. */
static int run(const struct variant *variant, struct task *task, struct timing *timing)
{
    float milliseconds = 0;
    cudaEventRecord(started, NULL);
    variant->run(task);
    cudaError_t error = cudaGetLastError();
    if (!error && !variant->exact) /* a learner's may use streams that ours does not wait for */
        error = cudaDeviceSynchronize();
    if (!error && !(error = cudaEventRecord(stopped, NULL)) && !(error = cudaDeviceSynchronize()))
        error = cudaEventElapsedTime(&milliseconds, started, stopped);
    timing->run += milliseconds / 1e3;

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
    return label("%d.%d", version / 1000, version % 1000 / 10);
}

static void describe(struct writer *writer)
{
    int driver = 0;
    cudaDriverGetVersion(&driver);
    put_text(writer, "cuda_runtime", version_label(CUDART_VERSION).text);
    put_text(writer, "cuda_driver", driver ? version_label(driver).text : NULL);
    if (!gpu.name[0])
        return;
    put_text(writer, "gpu", gpu.name);
    put_text(writer, "compute_capability", label("%d.%d", gpu.major, gpu.minor).text);
    put_number(writer, "multiprocessors", gpu.multiProcessorCount);
    put_number(writer, "gpu_memory", (double)gpu.totalGlobalMem);
}

static void mark(const char *phase)
{
    static bool in_range;
    if (in_range)
        nvtxRangePop();
    if ((in_range = phase))
        nvtxRangePushA(phase);
}

static const struct device device = {gpu_name, free_bytes, allocate,
                                     release,  copy,       largest_difference};

const struct backend backend = {
    .name = "cuda",
    .program = "parlab-cuda",
    .summary = "the course's problems on an NVIDIA GPU, timed and checked",
    .examples =
        "  parlab-cuda diffusion --input field.npy --steps 1000 --output out.npy\n"
        "  parlab-cuda diffusion --variant all --init random\n"
        "  parlab-cuda diffusion --variant student --size 512 --set block=8x8,32x8\n"
        "  parlab-cuda check diffusion --variant student\n"
        "  parlab-cuda coherence --quick\n"
        "  parlab-cuda occupancy --capability 9.0 --threads 256 --registers 40 --shared 16K\n",
    .team = &single_process,
    .device = &device,
    .open = open_gpu,
    .run = run,
    .describe = describe,
    .mark = mark,
};
