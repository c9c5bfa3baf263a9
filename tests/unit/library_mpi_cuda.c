/* parlab_mpi_cuda.h, from the outside. Every rank rolls the same dice, and uses the first GPU. */
#include <cuda_runtime_api.h>

#include "cuda/parlab_mpi_cuda.h"
#include "plain_product.h"
#include "plain_stencil.h"
#include "slabs.h"

static void *upload(const void *from, size_t bytes)
{
    void *memory;
    EXPECT(!cudaMalloc(&memory, bytes + 1) && !cudaMemcpy(memory, from, bytes, cudaMemcpyDefault));
    return memory;
}

static void download_and_free(void *to, void *memory, size_t bytes)
{
    EXPECT(!cudaMemcpy(to, memory, bytes, cudaMemcpyDefault) && !cudaFree(memory));
}

static void expect_and_free(float *on_gpu, const float *wanted, int64_t count)
{
    float *got = copy_of(wanted, count);
    download_and_free(got, on_gpu, count * sizeof *got);
    EXPECT(same_cells(got, wanted, count));
    free(got);
}

static void diffusion(MPI_Comm comm)
{
    int64_t first, count;
    const int64_t ny = deal(comm, 150, &first, &count), nx = roll(1, 700), steps = roll(0, 110);
    CASE("%dx%d, %d steps, rows from %d", (int)nx, (int)ny, (int)steps, (int)first);
    float *all = random_cells(nx * ny, 1),
          *rows = upload(all + first * nx, count * nx * sizeof *all);
    plain_diffusion(all, nx, ny, steps);
    EXPECT(!parlab_mpi_cuda_diffusion(comm, count ? rows : NULL, nx, count, steps, NULL));
    expect_and_free(rows, all + first * nx, count * nx);
    free(all);
}

/* One plan for two fields. */
static void solve(MPI_Comm comm)
{
    int64_t first, count;
    const int64_t nz = deal(comm, 12, &first, &count), nx = roll(1, 20), ny = roll(3, 12),
                  most = roll(1, 170), plane = nx * ny;
    CASE("%dx%dx%d, %d steps, planes from %d", (int)nx, (int)ny, (int)nz, (int)most, (int)first);
    parlab_plan *plan;
    EXPECT(!parlab_mpi_cuda_plan_jacobi(comm, &plan, nx, ny, count, 0.16f, 1e-4, most, NULL));
    for (int field = 0; field < 2; field++) {
        float *all = random_cells(plane * nz, 1);
        float *planes = upload(all + first * plane, count * plane * sizeof *all);
        parlab_convergence end;
        EXPECT(!parlab_execute_jacobi(plan, planes, &end));
        EXPECT(same_ending(end, plain_solve(all, nx, ny, nz, 0.16f, 1e-4, most)));
        expect_and_free(planes, all + first * plane, count * plane);
        free(all);
    }
    parlab_destroy_plan(plan);
}

/* Every rank has the whole matrices, and passes its blocks where they lie. */
static void product(MPI_Comm comm)
{
    const int64_t m = roll(0, 150), n = roll(0, 150), k = roll(0, 150);
    const struct operands x = random_operands(m, n, k);
    const struct matrix *whole[] = {&x.a, &x.b, &x.c};
    parlab_block block[3];
    double *memory[3], *at[3];
    EXPECT(!parlab_mpi_matmul_blocks(comm, m, n, k, block));
    for (int i = 0; i < 3; i++) {
        memory[i] = upload(whole[i]->memory, whole[i]->total * sizeof(double));
        at[i] = memory[i] + (whole[i]->at - whole[i]->memory) + block[i].first_row +
                block[i].first_column * whole[i]->leading;
    }
    EXPECT(!parlab_mpi_cuda_matmul(comm, m, n, k, at[0], x.a.leading, at[1], x.b.leading, at[2],
                                   x.c.leading, NULL));
    double *wanted = x.wanted + (x.c.at - x.c.memory);
    for (int64_t j = 0; j < n; j++)
        for (int64_t i = 0; i < m; i++)
            if (i < block[2].first_row || i >= block[2].first_row + block[2].rows ||
                j < block[2].first_column || j >= block[2].first_column + block[2].columns)
                wanted[i + j * x.c.leading] = x.c.at[i + j * x.c.leading];
    for (int i = 0; i < 3; i++)
        download_and_free(whole[i]->memory, memory[i], whole[i]->total * sizeof(double));
    expect_product_and_free(x);
}

/* Of a call on a small field, which the last rank may pass in main memory. */
static parlab_status status_of_call(MPI_Comm comm, bool misplaced)
{
    static float zeros[20][30];
    int rank, ranks;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &ranks);
    float *rows = upload(zeros, sizeof zeros);
    const parlab_status status = parlab_mpi_cuda_diffusion(
        comm, misplaced && rank == ranks - 1 ? zeros[0] : rows, 30, 20, 100, NULL);
    cudaFree(rows);
    return status;
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    for (int i = 0; i < (argc > 1 ? 0 : 12); i++) {
        diffusion(MPI_COMM_WORLD);
        solve(MPI_COMM_WORLD);
        product(MPI_COMM_WORLD);
    }
    EXPECT(status_of_call(MPI_COMM_WORLD, true) == PARLAB_INVALID_ARGUMENT);
    EXPECT((status_of_call(MPI_COMM_WORLD, false) != PARLAB_OK) == (argc > 1));
    parlab_mpi_cuda_release_memory();
    MPI_Finalize();
    return 0;
}
