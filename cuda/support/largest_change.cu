/* The largest change between two grids, found where they are. */
#include "launch.cuh"
#include "problems/stencil.h"
#include "problems/stencil/on_gpu.h"

constexpr int THREADS = 256, BLOCKS = 2048;

/* The memory from a box's first cell to its last. Cells outside the box lie between its rows. */
struct Span {
    const float *a, *b;
    int64_t length, width, height, row, plane;
};

/* Magnitudes order as their bits do, with NaN above all. So an integer maximum is exact, is the
 * same in any order, and cannot lose a NaN. */
static __global__ void find_largest(Span s, unsigned *largest)
{
    unsigned bits = 0;
    for (int64_t i = blockIdx.x * THREADS + threadIdx.x; i < s.length; i += gridDim.x * THREADS) {
        const unsigned change = __float_as_uint(s.a[i] - s.b[i]) & 0x7fffffff;
        /* Only a new maximum costs these divisions. */
        if (change > bits && i % s.row < s.width && i % s.plane < s.height * s.row)
            bits = change;
    }
    for (int lanes = WARP / 2; lanes > 0; lanes /= 2)
        bits = max(bits, __shfl_xor_sync(~0u, bits, lanes));
    if (threadIdx.x % WARP == 0)
        atomicMax(largest, bits);
}

const char *pl_largest_change_on_stream(const array grid[2], void *stream, void *word,
                                        float *largest)
{
    const cudaStream_t queue = (cudaStream_t)stream;
    const box box = box_meet(interior_of(grid), grid->own);
    cudaMemsetAsync(word, 0, sizeof *largest, queue);
    if (box_volume(box)) {
        const float *first = (const float *)array_corner(&grid[NOW], box);
        const float *last =
            (const float *)array_at(&grid[NOW], box.hi[X] - 1, box.hi[Y] - 1, box.hi[Z] - 1);
        const Span span = {first,
                           (const float *)array_corner(&grid[NEXT], box),
                           last - first + 1,
                           box_extent(box, X),
                           box_extent(box, Y),
                           array_stride(grid, Y),
                           array_stride(grid, Z)};
        find_largest<<<min64(BLOCKS, ceil_div(span.length, THREADS)), THREADS, 0, queue>>>(
            span, (unsigned *)word);
    }
    cudaMemcpyAsync(largest, word, sizeof *largest, cudaMemcpyDefault, queue);
    cudaStreamSynchronize(queue);
    const cudaError_t error = cudaPeekAtLastError();
    return error ? cudaGetErrorString(error) : nullptr;
}

static __device__ unsigned programs_word;

const char *pl_largest_change_on_gpu(const array grid[2], float *largest)
{
    void *word;
    const char *fault = cudaGetSymbolAddress(&word, programs_word)
                            ? cudaGetErrorString(cudaPeekAtLastError())
                            : pl_largest_change_on_stream(grid, nullptr, word, largest);
    cudaGetLastError(); /* clears it, so that the next variant is not blamed */
    return fault;
}
