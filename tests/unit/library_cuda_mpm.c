/* parlab_cuda_mpm() and parlab_cuda_mpm3d(). */
#include <parlab_cuda.h>

#include "mpm_calls.h"

static int dims;

static parlab_status on_gpu(float *particles, int64_t count, const parlab_mpm_model *model,
                            int64_t steps, parlab_mpm_stop *stop, const parlab_options *options)
{
    const size_t bytes = particles ? count * mpm_columns(dims) * sizeof(float) : 0;
    float *copy = NULL;
    cudaStream_t stream;
    EXPECT(!cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    EXPECT(!bytes || !cudaMalloc((void **)&copy, bytes));
    EXPECT(!cudaMemcpyAsync(copy, particles, bytes, cudaMemcpyDefault, stream));
    const parlab_status status = (dims == 2 ? parlab_cuda_mpm : parlab_cuda_mpm3d)(
        stream, copy, count, model, steps, stop, options);
    EXPECT(!cudaMemcpy(particles, copy, bytes, cudaMemcpyDefault));
    EXPECT(!cudaFree(copy) && !cudaStreamDestroy(stream));
    return status;
}

int main(void)
{
    for (dims = 2; dims <= 3; dims++)
        test_mpm(dims, on_gpu);
    static struct simulation s;
    prepare(&s, 2, 5);
    EXPECT(parlab_cuda_mpm(NULL, s.input, COUNT, &s.model, 1, NULL, NULL) ==
           PARLAB_INVALID_ARGUMENT);
    return 0;
}
