#include "library/copies.h"

#include "launch.cuh"

constexpr int THREADS = 256, BLOCKS = 4096;

/* The pointers are those of the box's corner. */
static __global__ void copy_box(float *to, const float *from, int64_t width, int64_t height,
                                int64_t count, int64_t row, int64_t plane)
{
    for (int64_t i = blockIdx.x * THREADS + threadIdx.x; i < count; i += gridDim.x * THREADS) {
        const int64_t cell = i % width + i / width % height * row + i / width / height * plane;
        to[cell] = from[cell];
    }
}

void pl_queue_box_copy(const task *task, const array *to, const array *from, box box)
{
    if (cudaPeekAtLastError()) /* a kernel did not run, so its grid must not reach the caller */
        return;
    const int64_t count = box_volume(box);
    if (count == box_volume(from->held))
        cudaMemcpyAsync(to->data, from->data, array_bytes(from), cudaMemcpyDefault,
                        task_stream(task));
    else
        copy_box<<<min64(BLOCKS, ceil_div(count, THREADS)), THREADS, 0, task_stream(task)>>>(
            (float *)array_corner(to, box), (const float *)array_corner(from, box),
            box_extent(box, X), box_extent(box, Y), count, array_stride(from, Y),
            array_stride(from, Z));
}
