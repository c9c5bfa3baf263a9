/* diffusion.c, with the rows dealt out among the ranks.
 *
 *     mpicc diffusion_mpi.c $(pkg-config --cflags --libs parlab-mpi) && mpirun -n 3 ./a.out */
#include <parlab_mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { NX = 300, NY = 200, STEPS = 50 };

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

    const parlab_status status =
        parlab_mpi_diffusion(MPI_COMM_WORLD, (float *)rows, NX, count, STEPS, NULL);
    if (status == PARLAB_OK) {
        double total = 0;
        for (int y = 0; rows && y < count; y++)
            for (int x = 0; x < NX; x++)
                total += rows[y][x];
        MPI_Allreduce(MPI_IN_PLACE, &total, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
        if (has_middle)
            printf("centre %.6f, total %.4f\n", rows[middle][NX / 2], total);
    } else if (rank == 0) {
        fprintf(stderr, "parlab_mpi_diffusion: %s\n", parlab_status_text(status));
    }
    free(rows);
    MPI_Finalize();
    return status != PARLAB_OK;
}
