/* What a CUDA variant of mpm has beyond mpm.h. Only the GPU knows whether a particle is sound, and
 * asking it after every step would be slow. So the GPU counts the steps, and once a particle is not
 * sound, the kernels that are still queued do nothing. */
#ifndef PARLAB_MPM_PROGRESS_CUH
#define PARLAB_MPM_PROGRESS_CUH

#include "launch.cuh"
#include "problems/mpm/mpm.h"

struct Progress {
    int unsound; /* set by a scatter */
    int halted;  /* set in the next kernel; a gather must then move nothing */
    int64_t steps;
    unsigned long long strays; /* for a variant's own use */
};

/* One thread calls this in each step, in a kernel between the scatter and the gather. */
static __device__ inline void end_scatter(Progress *progress)
{
    progress->halted = progress->unsound;
    progress->steps += !progress->halted;
}

/* A choice for a variant's `scratch`: a Progress, and then the whole grid. */
static inline size_t progress_and_grid_bytes(const task *task)
{
    return sizeof(Progress) + whole_grid_bytes(task);
}

static inline Progress *begin_run(const task *task)
{
    cudaMemsetAsync(task->scratch, 0, sizeof(Progress), task_stream(task));
    return (Progress *)task->scratch;
}

/* Waits for the GPU, and returns a value from its memory. `parlab-cuda occupancy` only records a
 * variant's launches, so there is then nothing to wait for. */
template <typename T>
static inline T read_back(const task *task, const T *on_gpu, T otherwise)
{
    cudaStreamCaptureStatus recording = cudaStreamCaptureStatusNone;
    if (!cudaStreamIsCapturing(task_stream(task), &recording) && !recording) {
        cudaMemcpyAsync(&otherwise, on_gpu, sizeof(T), cudaMemcpyDefault, task_stream(task));
        cudaStreamSynchronize(task_stream(task));
    }
    return otherwise;
}

/* After an error, the run counts as halted. */
static inline Progress progress_so_far(const task *task)
{
    return read_back(task, (const Progress *)task->scratch,
                     Progress{0, cudaPeekAtLastError() != cudaSuccess});
}

static inline void end_run(task *task)
{
    task->steps_done += progress_so_far(task).steps;
}

/* CUDA's 64-bit atomic addition is unsigned, which gives the same bits. */
static __device__ inline void add_atomically(int64_t *sum, int64_t part)
{
    atomicAdd((unsigned long long *)sum, (unsigned long long)part);
}

static __device__ inline int64_t thread_index()
{
    return (int64_t)blockIdx.x * blockDim.x + threadIdx.x;
}

#endif
