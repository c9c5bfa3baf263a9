/* parlab_mpi.h, from the outside. Every rank rolls the same dice. */
#include <parlab_mpi.h>

#include "plain_keys.h"
#include "plain_product.h"
#include "plain_stencil.h"
#include "slabs.h"

static void random_case(MPI_Comm comm)
{
    const bool thick = roll(0, 1); /* such a slab is read where it lies */
    int64_t first, count;
    const int64_t ny = deal(comm, thick ? 400 : 60, &first, &count),
                  nx = roll(1, thick && roll(0, 3) ? 150 : 2500), steps = roll(0, 45);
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
    const bool thick = roll(0, 1);
    int64_t first, count;
    const int64_t nz = deal(comm, thick ? 120 : 14, &first, &count), nx = roll(1, 40),
                  ny = roll(1, thick ? 12 : 60), steps = roll(0, 19);
    CASE("%dx%dx%d, %d steps, planes from %d", (int)nx, (int)ny, (int)nz, (int)steps, (int)first);
    float *wanted = random_cells(nx * ny * nz, 1),
          *planes = copy_of(wanted + first * nx * ny, count * nx * ny);
    plain_jacobi(wanted, nx, ny, nz, 0.25f, steps);
    EXPECT(parlab_mpi_jacobi(comm, planes, nx, ny, count, 0.25f, steps, NULL) == PARLAB_OK);
    EXPECT(same_cells(planes, wanted + first * nx * ny, count * nx * ny));
    free(wanted);
    free(planes);
}

/* One plan, in the caller's workspace, for two fields. */
static void planned_solve(MPI_Comm comm)
{
    int64_t first, count;
    const int64_t nz = deal(comm, 5, &first, &count), nx = roll(1, 12), ny = roll(3, 12),
                  most = roll(1, 170);
    CASE("%dx%dx%d, %d steps, planes from %d", (int)nx, (int)ny, (int)nz, (int)most, (int)first);
    parlab_options options = PARLAB_OPTIONS_INIT;
    options.callers_workspace = 1;
    parlab_plan *plan;
    EXPECT(parlab_mpi_plan_jacobi(comm, &plan, nx, ny, count, 1.f / 6, 1e-5, most, &options) ==
           PARLAB_OK);
    const size_t bytes = parlab_workspace_size(plan);
    char *workspace = malloc(bytes + 1);
    EXPECT(workspace && parlab_set_workspace(plan, workspace + 1, bytes) == PARLAB_OK);
    for (int turn = 0; turn < 2; turn++) {
        float *wanted = random_cells(nx * ny * nz, 1),
              *planes = copy_of(wanted + first * nx * ny, count * nx * ny);
        parlab_convergence end;
        memset(workspace, 0xff, bytes + 1);
        EXPECT(parlab_execute_jacobi(plan, planes, &end) == PARLAB_OK);
        EXPECT(same_ending(end, plain_solve(wanted, nx, ny, nz, 1.f / 6, 1e-5, most)));
        EXPECT(same_cells(planes, wanted + first * nx * ny, count * nx * ny));
        free(wanted);
        free(planes);
    }
    parlab_destroy_plan(plan);
    free(workspace);
}

/* Each rank fills in its own part of zeros, so that a sum of the bits puts the whole together. */
static void combine(MPI_Comm comm, double *whole, int64_t count)
{
    MPI_Allreduce(MPI_IN_PLACE, whole, (int)count, MPI_UINT64_T, MPI_SUM, comm);
}

static void random_sort(MPI_Comm comm, int kind, int most)
{
    int64_t first, count;
    const int64_t total = deal(comm, most, &first, &count);
    CASE("%d keys of kind %d, from %d", (int)total, kind, (int)first);
    double *input = random_keys(kind, total), *keys = calloc(total + 1, sizeof *keys);
    EXPECT(keys);
    memcpy(keys + first, input + first, count * sizeof *keys);
    parlab_options options = PARLAB_OPTIONS_INIT;
    options.threads = 1 + first % 2;
    EXPECT(parlab_mpi_sort(comm, count ? keys + first : NULL, count, &options) == PARLAB_OK);
    combine(comm, keys, total);
    expect_sorted(keys, input, total);
    free(input);
    free(keys);
}

/* A rank's blocks are passed where they lie in the whole matrices. */
static double *corner(struct matrix x, parlab_transpose form, parlab_block block)
{
    return block.rows && block.columns ? element_of(x, form, block.first_row, block.first_column)
                                       : NULL;
}

static void random_product(MPI_Comm comm, int most, bool general)
{
    const int64_t m = roll(0, most), n = roll(0, most), k = roll(0, most);
    const struct form f = general ? random_form() : (struct form){.alpha = 1, .beta = 1};
    const struct operands x = operands_in(f, m, n, k);
    parlab_block own[3];
    EXPECT(parlab_mpi_matmul_blocks(comm, m, n, k, own) == PARLAB_OK);
    double *a = corner(x.a, f.a, own[0]), *b = corner(x.b, f.b, own[1]),
           *c = corner(x.c, PARLAB_NO_TRANSPOSE, own[2]);
    EXPECT((general ? parlab_mpi_gemm(comm, f.a, f.b, m, n, k, f.alpha, a, x.a.leading, b,
                                      x.b.leading, f.beta, c, x.c.leading, NULL)
                    : parlab_mpi_matmul(comm, m, n, k, a, x.a.leading, b, x.b.leading, c,
                                        x.c.leading, NULL)) == PARLAB_OK);
    for (int64_t j = 0; j < n; j++)
        for (int64_t i = 0; i < m; i++)
            if (i < own[2].first_row || i >= own[2].first_row + own[2].rows ||
                j < own[2].first_column || j >= own[2].first_column + own[2].columns)
                x.c.at[i + j * x.c.leading] = -INFINITY;
    MPI_Allreduce(MPI_IN_PLACE, x.c.memory, (int)x.c.total, MPI_DOUBLE, MPI_MAX, comm);
    expect_product_and_free(x);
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
    double keys[4] = {0};
    EXPECT(parlab_mpi_sort(MPI_COMM_WORLD, keys, last ? -1 : 2, NULL) == PARLAB_INVALID_ARGUMENT);
    EXPECT(parlab_mpi_matmul(MPI_COMM_WORLD, 1, 1, 1 + last, keys, 1, keys, 2, keys + 3, 1, NULL) ==
           if_several);

    parlab_plan *plan;
    EXPECT(parlab_mpi_plan_sort(MPI_COMM_WORLD, last ? NULL : &plan, 2, NULL) ==
           PARLAB_INVALID_ARGUMENT);
    EXPECT(parlab_mpi_plan_sort(MPI_COMM_WORLD, &plan, 2, NULL) == PARLAB_OK);
    EXPECT(parlab_execute_sort(plan, last ? NULL : keys) == PARLAB_INVALID_ARGUMENT);
    keys[0] = 2 * (ranks - rank) - 1, keys[1] = keys[0] - 1;
    EXPECT(parlab_execute_sort(plan, keys) == PARLAB_OK);
    EXPECT(keys[0] == 2 * rank && keys[1] == keys[0] + 1);
    parlab_destroy_plan(plan);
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
    /* On many ranks sort works in groups. The other cases, which each rank repeats whole, would
     * take too long there. */
    const bool many = ranks > 64;
    for (int kind = 0; many && kind < KINDS_OF_KEYS; kind++)
        random_sort(backwards, kind, kind % 2 ? 9 : 900);
    for (int i = 0; !many && i < 20; i++) {
        random_case(i % 2 ? backwards : MPI_COMM_WORLD);
        random_jacobi(MPI_COMM_WORLD);
        random_sort(i % 3 ? backwards : MPI_COMM_WORLD, i % KINDS_OF_KEYS,
                    i < KINDS_OF_KEYS ? 9 : 90000);
        random_product(backwards, i % 2 ? 4 : 150, false);
        random_product(MPI_COMM_WORLD, i % 2 ? 4 : 90, true);
        if (i % 4 == 0)
            planned_solve(backwards);
    }
    refusals(rank, ranks);
    MPI_Send(&ranks, 1, MPI_INT, rank, 0, MPI_COMM_WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    EXPECT(note == ranks);

    MPI_Comm_free(&backwards);
    parlab_plan *late;
    EXPECT(parlab_mpi_plan_sort(MPI_COMM_WORLD, &late, 0, NULL) == PARLAB_OK);
    MPI_Finalize();
    EXPECT(parlab_execute_sort(late, NULL) == PARLAB_UNAVAILABLE);
    parlab_destroy_plan(late);
    parlab_mpi_release_memory();
    return 0;
}
