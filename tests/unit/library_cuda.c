/* parlab_cuda.h, from the outside. */
#include <parlab_cuda.h>

#include "plain_keys.h"
#include "plain_product.h"
#include "plain_stencil.h"

enum { MARGIN = 64 };

/* The linker sends allocations here. One that is over the limit then fails as on a full GPU, which
 * other tests may be using. */
static size_t limit = SIZE_MAX;
static int refused;

static size_t within_limit(size_t bytes)
{
    refused += bytes > limit;
    return bytes > limit ? (size_t)1 << 42 : bytes;
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names
__typeof__(cudaMalloc) __real_cudaMalloc, __wrap_cudaMalloc;
__typeof__(cudaMallocFromPoolAsync) __real_cudaMallocFromPoolAsync, __wrap_cudaMallocFromPoolAsync;

cudaError_t __wrap_cudaMalloc(void **memory, size_t bytes)
{
    return __real_cudaMalloc(memory, within_limit(bytes));
}

cudaError_t __wrap_cudaMallocFromPoolAsync(void **memory, size_t bytes, cudaMemPool_t pool,
                                           cudaStream_t stream)
{
    return __real_cudaMallocFromPoolAsync(memory, within_limit(bytes), pool, stream);
}
// NOLINTEND(bugprone-reserved-identifier)

/* Puts cells on the GPU at any alignment, between margins that must come back untouched. */
struct placed {
    int64_t total;
    float *host, *device;
    int64_t offset;
};

static struct placed place(int64_t cells, cudaStream_t stream)
{
    struct placed p = {.total = cells + 2 * (int64_t)MARGIN, .offset = MARGIN - roll(0, 3)};
    p.host = random_cells(p.total, roll(0, 3) ? 1 : 1e-38f);
    EXPECT(!cudaMalloc((void **)&p.device, p.total * sizeof(float)));
    EXPECT(!cudaMemcpyAsync(p.device, p.host, p.total * sizeof(float), cudaMemcpyDefault, stream));
    EXPECT(!cudaStreamSynchronize(stream));
    return p;
}

static void expect_same_and_free(struct placed p, cudaStream_t stream)
{
    float *got = copy_of(p.host, p.total);
    EXPECT(!cudaMemcpyAsync(got, p.device, p.total * sizeof(float), cudaMemcpyDefault, stream));
    EXPECT(!cudaStreamSynchronize(stream) && same_cells(got, p.host, p.total));
    cudaFree(p.device);
    free(p.host);
    free(got);
}

static void random_case(cudaStream_t stream)
{
    const int64_t nx = roll(1, 800), ny = roll(1, 200), steps = roll(0, 40);
    CASE("%dx%d, %d steps", (int)nx, (int)ny, (int)steps);
    const struct placed p = place(nx * ny, stream);
    EXPECT(parlab_cuda_diffusion(stream, p.device + p.offset, nx, ny, steps, NULL) == PARLAB_OK);
    plain_diffusion(p.host + p.offset, nx, ny, steps);
    expect_same_and_free(p, stream);
}

static void random_jacobi(cudaStream_t stream)
{
    const int64_t nx = roll(1, 50) * (roll(0, 1) ? 4 : 3), ny = roll(1, 170), nz = roll(1, 40),
                  steps = roll(0, 13);
    CASE("%dx%dx%d, %d steps", (int)nx, (int)ny, (int)nz, (int)steps);
    const struct placed p = place(nx * ny * nz, stream);
    EXPECT(parlab_cuda_jacobi(stream, p.device + p.offset, nx, ny, nz, 0.3f, steps, NULL) ==
           PARLAB_OK);
    plain_jacobi(p.host + p.offset, nx, ny, nz, 0.3f, steps);
    expect_same_and_free(p, stream);
}

/* Large enough for a spare grid. The workspace starts as NaNs, so no cell of it may go unwritten.
 */
static void short_run(cudaStream_t stream, int64_t nx, int64_t ny, int64_t nz, int64_t steps)
{
    CASE("%dx%dx%d, %d steps, twice", (int)nx, (int)ny, (int)nz, (int)steps);
    const struct placed p = place(nx * ny * nz, stream);
    float *field = p.device + p.offset;
    parlab_plan *plan;
    void *workspace;
    EXPECT(!(nz > 1 ? parlab_cuda_plan_jacobi(stream, &plan, nx, ny, nz, 0.16f, 0, steps, NULL)
                    : parlab_cuda_plan_diffusion(stream, &plan, nx, ny, steps, NULL)));
    const size_t bytes = parlab_workspace_size(plan);
    EXPECT(!cudaMalloc(&workspace, bytes) && !parlab_set_workspace(plan, workspace, bytes));
    for (int i = 0; i < 2; i++) {
        EXPECT(!cudaMemsetAsync(workspace, 0xff, bytes, stream));
        EXPECT(!(nz > 1 ? parlab_execute_jacobi(plan, field, NULL)
                        : parlab_execute_diffusion(plan, field)));
    }
    if (nz > 1)
        plain_jacobi(p.host + p.offset, nx, ny, nz, 0.16f, 2 * steps);
    else
        plain_diffusion(p.host + p.offset, nx, ny, 2 * steps);
    expect_same_and_free(p, stream);
    parlab_destroy_plan(plan);
    EXPECT(!cudaFree(workspace));
}

static void no_room_for_a_spare_grid(cudaStream_t stream)
{
    const int64_t side = 2900, steps = 36;
    CASE("a call and a plan, with room for one more grid");
    const struct placed p = place(side * side, stream);
    float *field = p.device + p.offset;
    parlab_plan *plan;
    limit = side * side * sizeof(float) * 3 / 2;
    EXPECT(!parlab_cuda_diffusion(stream, field, side, side, steps, NULL) && refused == 1);
    EXPECT(!parlab_cuda_plan_diffusion(stream, &plan, side, side, steps, NULL) && refused == 2);
    EXPECT(!parlab_execute_diffusion(plan, field));
    limit /= 2;
    EXPECT(parlab_cuda_diffusion(stream, field, side, side, steps, NULL) == PARLAB_NO_MEMORY);
    limit = SIZE_MAX;
    plain_diffusion(p.host + p.offset, side, side, 2 * steps);
    expect_same_and_free(p, stream);
    parlab_destroy_plan(plan);
}

static void random_solve(cudaStream_t stream)
{
    const int64_t nx = roll(1, 20), ny = roll(3, 12), nz = roll(3, 12), most = roll(1, 300);
    CASE("%dx%dx%d, at most %d steps", (int)nx, (int)ny, (int)nz, (int)most);
    const struct placed p = place(nx * ny * nz, stream);
    p.host[p.offset] = INFINITY; /* no sweep reads a corner, so it must not stop the solver */
    EXPECT(!cudaMemcpyAsync(p.device + p.offset, p.host + p.offset, sizeof(float),
                            cudaMemcpyDefault, stream));
    parlab_convergence end;
    EXPECT(parlab_cuda_jacobi_solve(stream, p.device + p.offset, nx, ny, nz, 1.f / 6, 1e-5, most,
                                    &end, NULL) == PARLAB_OK);
    EXPECT(same_ending(end, plain_solve(p.host + p.offset, nx, ny, nz, 1.f / 6, 1e-5, most)));
    expect_same_and_free(p, stream);
}

static double *to_device(const double *from, int64_t count, cudaStream_t stream)
{
    double *to;
    EXPECT(!cudaMalloc((void **)&to, count * sizeof *to));
    EXPECT(!cudaMemcpyAsync(to, from, count * sizeof *to, cudaMemcpyDefault, stream));
    return to;
}

static void to_host_and_free(double *to, double *from, int64_t count, cudaStream_t stream)
{
    EXPECT(!cudaMemcpyAsync(to, from, count * sizeof *to, cudaMemcpyDefault, stream));
    EXPECT(!cudaStreamSynchronize(stream) && !cudaFree(from));
}

static void random_sort(cudaStream_t stream, int kind, int64_t count)
{
    CASE("%d keys of kind %d", (int)count, kind);
    double *input = random_keys(kind, count), *keys = copy_of_doubles(input, count);
    keys[count] = -7;
    double *device = to_device(keys, count + 1, stream);
    EXPECT(parlab_cuda_sort(stream, device, count, NULL) == PARLAB_OK);
    to_host_and_free(keys, device, count + 1, stream);
    EXPECT(keys[count] == -7);
    expect_sorted(keys, input, count);
    free(input);
    free(keys);
}

/* Small numbers are as likely as large ones. */
static int64_t any_side(int most_bits)
{
    return roll(0, (int64_t)1 << roll(0, most_bits));
}

/* Of every shape, so that each kernel is chosen, with and without slices. */
static void random_product(cudaStream_t stream, bool general)
{
    int64_t m, n, k;
    do
        m = any_side(13), n = any_side(13), k = any_side(17);
    while (m * n * k > 1 << 25 || m * k + k * n + m * n > 1 << 20);
    const struct form f = general ? random_form() : (struct form){.alpha = 1, .beta = 1};
    const struct operands x = operands_in(f, m, n, k);
    double *a = to_device(x.a.memory, x.a.total, stream),
           *b = to_device(x.b.memory, x.b.total, stream),
           *c = to_device(x.c.memory, x.c.total, stream);
    double *in_a = a + (x.a.at - x.a.memory), *in_b = b + (x.b.at - x.b.memory),
           *in_c = c + (x.c.at - x.c.memory);
    EXPECT((general ? parlab_cuda_gemm(stream, f.a, f.b, m, n, k, f.alpha, in_a, x.a.leading, in_b,
                                       x.b.leading, f.beta, in_c, x.c.leading, NULL)
                    : parlab_cuda_matmul(stream, m, n, k, in_a, x.a.leading, in_b, x.b.leading,
                                         in_c, x.c.leading, NULL)) == PARLAB_OK);
    to_host_and_free(x.c.memory, c, x.c.total, stream);
    EXPECT(!cudaFree(a) && !cudaFree(b));
    expect_product_and_free(x);
}

static void refusals(cudaStream_t stream)
{
    float on_host[9] = {0};
    double keys[] = {2, 1};
    EXPECT(parlab_cuda_sort(stream, keys, 2, NULL) == PARLAB_INVALID_ARGUMENT);
    EXPECT(parlab_cuda_matmul(stream, 1, 1, 1, keys, 1, keys, 1, keys + 1, 1, NULL) ==
           PARLAB_INVALID_ARGUMENT);
    const struct placed p = place(9, stream);
    EXPECT(parlab_cuda_diffusion(stream, on_host, 3, 3, 1, NULL) == PARLAB_INVALID_ARGUMENT);
    EXPECT(parlab_cuda_diffusion(stream, p.device, 3, -3, 1, NULL) == PARLAB_INVALID_ARGUMENT);
    EXPECT(parlab_cuda_diffusion(stream, p.device, 1 << 20, 1 << 20, 1, NULL) == PARLAB_NO_MEMORY);

    parlab_plan *plan;
    EXPECT(parlab_cuda_plan_diffusion(stream, &plan, 3, 3, 1, NULL) == PARLAB_OK);
    EXPECT(parlab_set_workspace(plan, on_host, parlab_workspace_size(plan)) == PARLAB_OK);
    EXPECT(parlab_execute_diffusion(plan, p.device) == PARLAB_INVALID_ARGUMENT);
    parlab_destroy_plan(plan);
    expect_same_and_free(p, stream);
}

/* Each launch of the graph takes the steps again, and the capture itself takes none. */
static void in_a_graph(cudaStream_t stream, bool planned)
{
    enum { NX = 700, NY = 300, STEPS = 21, KEYS = 300000 };
    CASE("a graph of %s", planned ? "plans" : "calls");
    const struct placed p = place((int64_t)NX * NY, stream);
    float *field = p.device + p.offset;
    double *input = random_keys(0, KEYS), *keys = copy_of_doubles(input, KEYS),
           *device = to_device(keys, KEYS, stream);
    parlab_plan *steps, *sort;
    EXPECT(parlab_cuda_plan_diffusion(NULL, &steps, NX, NY, STEPS, NULL) == PARLAB_OK);
    EXPECT(parlab_cuda_set_stream(steps, stream) == PARLAB_OK);
    EXPECT(parlab_cuda_plan_sort(stream, &sort, KEYS, NULL) == PARLAB_OK);

    cudaGraph_t graph;
    cudaGraphExec_t ready;
    EXPECT(!cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    EXPECT(!(planned ? parlab_execute_diffusion(steps, field)
                     : parlab_cuda_diffusion(stream, field, NX, NY, STEPS, NULL)));
    EXPECT(!(planned ? parlab_execute_sort(sort, device)
                     : parlab_cuda_sort(stream, device, KEYS, NULL)));
    EXPECT(parlab_cuda_jacobi_solve(stream, field, 9, 9, 9, 0.1f, 1e-3, 9, NULL, NULL) ==
           PARLAB_INVALID_ARGUMENT);
    EXPECT(!cudaStreamEndCapture(stream, &graph) &&
           !cudaGraphInstantiateWithFlags(&ready, graph, 0));
    EXPECT(!cudaGraphLaunch(ready, stream) && !cudaGraphLaunch(ready, stream));

    plain_diffusion(p.host + p.offset, NX, NY, 2 * (int64_t)STEPS);
    expect_same_and_free(p, stream);
    to_host_and_free(keys, device, KEYS, stream);
    expect_sorted(keys, input, KEYS);
    EXPECT(!cudaGraphExecDestroy(ready) && !cudaGraphDestroy(graph));
    parlab_destroy_plan(steps);
    parlab_destroy_plan(sort);
    free(input);
    free(keys);
}

/* Other processes may use the GPU too, so this looks only for a large change. */
static void memory_is_kept(cudaStream_t stream)
{
    const size_t side = 16384, bytes = side * side * sizeof(float);
    size_t with, without, total;
    float *field;
    EXPECT(!cudaMalloc((void **)&field, bytes) && !cudaMemsetAsync(field, 0, bytes, stream));
    EXPECT(parlab_cuda_diffusion(stream, field, side, side, 1, NULL) == PARLAB_OK);
    EXPECT(!cudaStreamSynchronize(stream) && !cudaMemGetInfo(&with, &total));
    parlab_cuda_release_memory();
    EXPECT(!cudaMemGetInfo(&without, &total) && without > with + bytes / 2);
    EXPECT(!cudaFree(field));
}

int main(void)
{
    cudaStream_t stream; /* one that the default stream does not wait for */
    EXPECT(!cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    refusals(stream);
    for (int i = 0; i < 100; i++) {
        random_case(stream);
        random_jacobi(stream);
        for (int product = 0; product < 8; product++)
            random_product(stream, product > 1);
        if (i % 10 == 0) {
            random_solve(stream);
            parlab_cuda_release_memory();
        }
    }
    short_run(stream, 2901, 2900, 1, 37);
    short_run(stream, 2900, 2901, 1, 36);
    short_run(stream, 100, 90000, 1, 40);
    short_run(stream, 205, 204, 203, 13);
    short_run(stream, 204, 203, 205, 12);
    no_room_for_a_spare_grid(stream);
    in_a_graph(stream, true);
    in_a_graph(stream, false);
    memory_is_kept(stream);
    for (int count = 0; count < 4200;
         count += count < 600 || count > 4000 ? 1 : 7) /* through one block's room */
        random_sort(stream, count % KINDS_OF_KEYS, count);
    for (int kind = 0; kind < KINDS_OF_KEYS; kind++) { /* on one level, and on two */
        random_sort(stream, kind, roll(5000, 200000));
        random_sort(stream, kind, roll(1400000, 1500000));
    }
    EXPECT(!cudaStreamDestroy(stream));
    return 0;
}
