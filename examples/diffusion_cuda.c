/* diffusion.c on a GPU. It is plain C: only the library needed nvcc.
 *
 *     cc diffusion_cuda.c $(pkg-config --cflags --libs parlab-cuda) && ./a.out */
#include <parlab_cuda.h>
#include <stdio.h>

enum { NX = 300, NY = 200, STEPS = 50 };
static float field[NY][NX];

int main(void)
{
    field[NY / 2][NX / 2] = 1;

    void *on_gpu;
    cudaStream_t stream;
    cudaError_t error = cudaStreamCreate(&stream);
    if (error || (error = cudaMalloc(&on_gpu, sizeof field))) {
        fprintf(stderr, "no usable GPU: %s\n", cudaGetErrorString(error));
        return 77;
    }
    cudaMemcpyAsync(on_gpu, field, sizeof field, cudaMemcpyHostToDevice, stream);
    const parlab_status status = parlab_cuda_diffusion(stream, on_gpu, NX, NY, STEPS, NULL);
    cudaMemcpyAsync(field, on_gpu, sizeof field, cudaMemcpyDeviceToHost, stream);
    error = cudaStreamSynchronize(stream);
    cudaFree(on_gpu);
    cudaStreamDestroy(stream);
    if (status != PARLAB_OK || error) {
        fprintf(stderr, "parlab_cuda_diffusion: %s\n",
                status ? parlab_status_text(status) : cudaGetErrorString(error));
        return 1;
    }

    double total = 0;
    for (int y = 0; y < NY; y++)
        for (int x = 0; x < NX; x++)
            total += field[y][x];
    printf("centre %.6f, total %.4f\n", field[NY / 2][NX / 2], total);
    return 0;
}
