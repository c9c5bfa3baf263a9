/* diffusion_mpi.c, with each rank's rows on a GPU.
 *
 *     mpicc diffusion_mpi_cuda.c $(pkg-config --cflags --libs parlab-mpi-cuda)
 *     mpirun -n 3 ./a.out */
#include <cuda_runtime_api.h>
#include <parlab_mpi_cuda.h>
#include <stdio.h>
#include <stdlib.h>

enum { NX = 300, NY = 200, STEPS = 50 };

/* By the rank's place on its node. */
static void choose_gpu(void)
{
    MPI_Comm node;
    int place, gpus;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &place);
    MPI_Comm_free(&node);
    if (cudaGetDeviceCount(&gpus) == cudaSuccess)
        cudaSetDevice(place % gpus);
}

static parlab_status diffuse_on_gpu(float *rows, int count)
{
    const size_t bytes = sizeof(float) * NX * count;
    void *on_gpu = NULL;
    choose_gpu();
    cudaMalloc(&on_gpu, bytes); /* if that fails, so does the call, on every rank */
    cudaMemcpy(on_gpu, rows, bytes, cudaMemcpyHostToDevice);
    const parlab_status status =
        parlab_mpi_cuda_diffusion(MPI_COMM_WORLD, on_gpu, NX, count, STEPS, NULL);
    cudaMemcpy(rows, on_gpu, bytes, cudaMemcpyDeviceToHost);
    cudaFree(on_gpu);
    return status;
}

int main(int argc, char **argv)
{
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);

    const int first = NY * rank / ranks, count = NY * (rank + 1) / ranks - first;
    float(*rows)[NX] = calloc(count, sizeof *rows);
    const int middle = NY / 2 - first, has_middle = rows && middle >= 0 && middle < count;
    if (has_middle)
        rows[middle][NX / 2] = 1;

    const parlab_status status = diffuse_on_gpu((float *)rows, count);
    if (status == PARLAB_OK) {
        double total = 0;
        for (int y = 0; rows && y < count; y++)
            for (int x = 0; x < NX; x++)
                total += rows[y][x];
        MPI_Allreduce(MPI_IN_PLACE, &total, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
        if (has_middle)
            printf("centre %.6f, total %.4f\n", rows[middle][NX / 2], total);
    } else if (rank == 0) {
        fprintf(stderr, "parlab_mpi_cuda_diffusion: %s\n", parlab_status_text(status));
    }
    free(rows);
    MPI_Finalize();
    return status != PARLAB_OK;
}
