/* parlab_mpi.h, from the outside. Every rank rolls the same dice. */
#include <parlab_mpi.h>

#include "plain_stencil.h"

/* Slabs of any sizes, some of them empty. Returns the total. */
static int64_t deal(MPI_Comm comm, int most, int64_t *first, int64_t *count)
{
    int rank, ranks;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &ranks);
    int64_t total = 0;
    *first = *count = 0;
    for (int r = 0; r < ranks; r++) {
        const int64_t layers = roll(0, 4) ? roll(1, most) : 0;
        if (r == rank) {
            *first = total;
            *count = layers;
        }
        total += layers;
    }
    return total;
}

static void random_case(MPI_Comm comm)
{
    int64_t first, count;
    const int64_t ny = deal(comm, 60, &first, &count), nx = roll(1, 900), steps = roll(0, 45);
    CASE("%dx%d, %d steps, rows from %d", (int)nx, (int)ny, (int)steps, (int)first);
    float *wanted = random_cells(nx * ny, 1), *rows = copy_of(wanted + first * nx, count * nx);
    plain_diffusion(wanted, nx, ny, steps);

    parlab_options options = PARLAB_OPTIONS_INIT;
    options.threads = roll(0, 2);
    EXPECT(parlab_mpi_diffusion(comm, count ? rows : NULL, nx, count, steps, &options) ==
           PARLAB_OK);
    EXPECT(same_cells(rows, wanted + first * nx, count * nx));
    free(wanted);
    free(rows);
}

static void random_jacobi(MPI_Comm comm)
{
    int64_t first, count;
    const int64_t nz = deal(comm, 14, &first, &count), nx = roll(1, 40), ny = roll(1, 60),
                  steps = roll(0, 19);
    CASE("%dx%dx%d, %d steps, planes from %d", (int)nx, (int)ny, (int)nz, (int)steps, (int)first);
    float *wanted = random_cells(nx * ny * nz, 1),
          *planes = copy_of(wanted + first * nx * ny, count * nx * ny);
    plain_jacobi(wanted, nx, ny, nz, 0.25f, steps);
    EXPECT(parlab_mpi_jacobi(comm, planes, nx, ny, count, 0.25f, steps, NULL) == PARLAB_OK);
    EXPECT(same_cells(planes, wanted + first * nx * ny, count * nx * ny));
    free(wanted);
    free(planes);
}

/* A mistake on the last rank is refused on all. */
static void refusals(int rank, int ranks)
{
    float rows[12] = {0};
    const bool last = rank == ranks - 1;
    const parlab_status if_several = ranks > 1 ? PARLAB_INVALID_ARGUMENT : PARLAB_OK;
    EXPECT(parlab_mpi_diffusion(MPI_COMM_NULL, rows, 3, 3, 1, NULL) == PARLAB_INVALID_ARGUMENT);
    EXPECT(parlab_mpi_diffusion(MPI_COMM_WORLD, last ? NULL : rows, 3, 3, 1, NULL) ==
           PARLAB_INVALID_ARGUMENT);
    EXPECT(parlab_mpi_diffusion(MPI_COMM_WORLD, rows, 3 + last, 3, 1, NULL) == if_several);
    EXPECT(parlab_mpi_diffusion(MPI_COMM_WORLD, rows, 3, 3, last, NULL) == if_several);
    EXPECT(parlab_mpi_jacobi(MPI_COMM_WORLD, rows, 2, 2, 3, last, 1, NULL) == if_several);
    EXPECT(parlab_mpi_diffusion(MPI_COMM_WORLD, rows, 3, last ? INT64_C(1) << 55 : 3, 1, NULL) ==
           PARLAB_NO_MEMORY);
}

int main(int argc, char **argv)
{
    int rank, ranks, level, note = 0;
    EXPECT(parlab_mpi_diffusion(MPI_COMM_WORLD, NULL, 0, 0, 0, NULL) == PARLAB_UNAVAILABLE);
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);

    /* A receive of the caller's that would match anything must stay unmatched. */
    MPI_Request request;
    MPI_Irecv(&note, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &request);
    MPI_Comm backwards;
    MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &backwards);
    for (int i = 0; i < 20; i++) {
        random_case(i % 2 ? backwards : MPI_COMM_WORLD);
        random_jacobi(MPI_COMM_WORLD);
    }
    refusals(rank, ranks);
    MPI_Send(&ranks, 1, MPI_INT, rank, 0, MPI_COMM_WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    EXPECT(note == ranks);

    MPI_Comm_free(&backwards);
    MPI_Finalize();
    return 0;
}
