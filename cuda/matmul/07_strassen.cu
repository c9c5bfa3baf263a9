/* Fewer multiplications: Strassen's method, on the tuned kernel.
 *
 * What changed: cut each matrix into 2 x 2 blocks, and seven products of sums of blocks give all of
 * C, where the usual way takes eight. With two levels there are 4 x 4 blocks, and 49 products
 * instead of 64. The rate still counts 2mnk flops, so it can pass the tensor cores' roof.
 *
 * The sums would eat the gain if each took its own trip through memory. So one kernel reads A once
 * and writes all its sums, and likewise for B. A product is never stored: its kernel adds it
 * straight from the registers to each block of C that needs it.
 *
 * The price: the sums take up to three times the memory of A and B. And large and small elements
 * are added to each other, so a small element of C is only as accurate as the largest (norm_error).
 * What limits it: the tensor cores, if the matrices are large. Otherwise the sums. At 16384 on an
 * H100, Nsight Compute shows the tensor cores 91% busy during the products. The sums take 5% of the
 * time, at 84% of the memory's peak bandwidth. */
#include "core/memory.h"
#include "pipeline.cuh"

namespace
{

constexpr int THREADS = 256, MOST_LEVELS = 2;

__host__ __device__ constexpr int products_at(int levels)
{
    return levels == 1 ? 7 : 49;
}

/* Whether block (i, j) is added (1), subtracted (-1) or left out (0): of A or B to make an operand
 * of this product, or of C to receive it. */
__host__ __device__ constexpr int sign_of(int matrix, int product, int i, int j, int levels)
{
    constexpr int signs[7][MATRICES][4] = {
        /* blocks 11, 12, 21 and 22 of A; of B; of C */
        {{1, 0, 0, 1}, {1, 0, 0, 1}, {1, 0, 0, 1}},  /* (A11 + A22) (B11 + B22) */
        {{0, 0, 1, 1}, {1, 0, 0, 0}, {0, 0, 1, -1}}, /* (A21 + A22) B11 */
        {{1, 0, 0, 0}, {0, 1, 0, -1}, {0, 1, 0, 1}}, /* A11 (B12 - B22) */
        {{0, 0, 0, 1}, {-1, 0, 1, 0}, {1, 0, 1, 0}}, /* A22 (B21 - B11) */
        {{1, 1, 0, 0}, {0, 0, 0, 1}, {-1, 1, 0, 0}}, /* (A11 + A12) B22 */
        {{-1, 0, 1, 0}, {1, 1, 0, 0}, {0, 0, 0, 1}}, /* (A21 - A11) (B11 + B12) */
        {{0, 1, 0, -1}, {0, 0, 1, 1}, {1, 0, 0, 0}}, /* (A12 - A22) (B21 + B22) */
    };
    const int inner = signs[product % 7][matrix][i % 2 * 2 + j % 2];
    return levels == 1 ? inner : inner * signs[product / 7][matrix][i / 2 * 2 + j / 2];
}

/* One matrix's operands, for each product in turn. Blocks that pass its edge are filled with zeros.
 */
struct Operands {
    Matrix<const double> whole;
    int64_t rows, columns, block_rows, block_columns;
    double *sums;

    __host__ __device__ int64_t block_size() const
    {
        return block_rows * block_columns;
    }
};

template <int MATRIX, int LEVELS>
__global__ void make_operands(Operands o)
{
    constexpr int SIDE = 1 << LEVELS, PRODUCTS = products_at(LEVELS);
    const int64_t at = (int64_t)blockIdx.x * THREADS + threadIdx.x;
    if (at >= o.block_size())
        return;
    double element[SIDE * SIDE];
#pragma unroll
    for (int b = 0; b < SIDE * SIDE; b++) {
        const int64_t i = b / SIDE * o.block_rows + at % o.block_rows;
        const int64_t j = b % SIDE * o.block_columns + at / o.block_rows;
        element[b] = i < o.rows && j < o.columns ? o.whole(i, j) : 0;
    }
#pragma unroll
    for (int product = 0; product < PRODUCTS; product++) {
        double sum = 0;
#pragma unroll
        for (int b = 0; b < SIDE * SIDE; b++)
            if (const int sign = sign_of(MATRIX, product, b / SIDE, b % SIDE, LEVELS))
                sum += sign * element[b];
        o.sums[product * o.block_size() + at] = sum;
    }
}

/* A product, and the blocks of C that it goes to. Each has its sign as alpha. */
struct Job {
    Gemm product, targets[1 << MOST_LEVELS];
    int count;
};

/* No other thread adds to this element. The addition is atomic only so that the memory system does
 * it, and the thread need not wait for a load. */
__device__ void add_without_waiting(double *c, double value)
{
#if __CUDA_ARCH__ >= 600
    atomicAdd(c, value);
#else
    *c += value;
#endif
}

template <typename S>
__global__ __launch_bounds__(S::THREADS, S::BLOCKS) void multiply_and_add(Job job)
{
    auto sums = multiply_tile<S, double2, false, false>(own_tile<S>(job.product, job.product.m));
#pragma unroll 1
    for (int i = 0; i < job.count; i++) {
        const Gemm tile = own_tile<S>(job.targets[i], job.product.m);
        sums.template for_each<double>(tile, [&](double *c, bool inside, double sum) {
            if (inside)
                add_without_waiting(c, tile.alpha * sum);
        });
    }
}

/* The second level repays its sums only in a large product. */
int levels_of(const task *task)
{
    constexpr int64_t LARGE = 9000;
    const int64_t least = min64(task->size[SIZE_M], min64(task->size[SIZE_N], task->size[SIZE_K]));
    return task->knob[0] ? task->knob[0] : least < LARGE ? 1 : 2;
}

/* Even, so that the kernel can copy pairs. */
int64_t block_side(const task *task, int size)
{
    return round_up(ceil_div(task->size[size], 1 << levels_of(task)), 2);
}

Operands carve_operands(arena *arena, const task *task, const double *matrix, int64_t leading,
                        int down, int across)
{
    Operands o = {{matrix, 1, leading},
                  task->size[down],
                  task->size[across],
                  block_side(task, down),
                  block_side(task, across)};
    o.sums = CARVE(arena, double, products_at(levels_of(task)) * o.block_size());
    return o;
}

template <int MATRIX>
void launch_operands(const task *task, const Operands &o)
{
    const auto kernel = levels_of(task) == 1 ? make_operands<MATRIX, 1> : make_operands<MATRIX, 2>;
    kernel<<<ceil_div(o.block_size(), THREADS), THREADS, 0, task_stream(task)>>>(o);
}

template <typename S>
void launch_products(const task *task, const Operands &a, const Operands &b)
{
    const product p = product_of(task);
    const int levels = levels_of(task);
    const int64_t m = a.block_rows, n = b.block_columns, k = a.block_columns;
    cudaFuncSetAttribute(multiply_and_add<S>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                         S::SHARED_BYTES);
    for (int number = 0; number < products_at(levels); number++) {
        Job job = {{m, n, k, {a.sums + number * m * k, 1, m}, {b.sums + number * k * n, 1, k}}};
        for (int i = 0; i * m < p.m; i++)
            for (int j = 0; j * n < p.n; j++)
                if (const int sign = sign_of(MATRIX_C, number, i, j, levels))
                    job.targets[job.count++] = gemm_of(part_of(p, i * m, m, j * n, n, 0, k),
                                                       {(double)sign, 1, false, false});
        multiply_and_add<S><<<ceil_div(m, S::ROWS) * ceil_div(n, S::COLUMNS), S::THREADS,
                              S::SHARED_BYTES, task_stream(task)>>>(job);
    }
}

void run(task *task)
{
    if (!has_terms(task))
        return;
    const product p = product_of(task);
    arena arena = {task->scratch};
    const Operands a = carve_operands(&arena, task, p.a, p.lda, SIZE_M, SIZE_K);
    const Operands b = carve_operands(&arena, task, p.b, p.ldb, SIZE_K, SIZE_N);
    launch_operands<MATRIX_A>(task, a);
    launch_operands<MATRIX_B>(task, b);
    if (LargeTiles::SHARED_BYTES <= gpu_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin))
        launch_products<LargeTiles>(task, a, b);
    else
        launch_products<SmallTiles>(task, a, b);
}

size_t scratch(const task *task)
{
    arena arena = {.measuring = true};
    carve_operands(&arena, task, nullptr, 0, SIZE_M, SIZE_K);
    carve_operands(&arena, task, nullptr, 0, SIZE_K, SIZE_N);
    return arena.used;
}

/* With k terms in a block's product, a product's magnitude is at most k times the number of blocks
 * in one operand times that in the other. Over the products of an element of C, those add up to
 * 12^levels k. Each is rounded k times in its sum, and at most 24 times outside it. */
double norm_error(const task *task)
{
    const double k = (double)block_side(task, SIZE_K);
    return (levels_of(task) == 1 ? 12 : 144) * k * (k + 24);
}

} // namespace

VARIANT(cuda, matmul, strassen) = {
    .name = "strassen",
    .idea =
        "Strassen's method: seven products of blocks instead of eight, with a weaker error bound",
    .run = run,
    .knobs = {{"levels", 0, 0, MOST_LEVELS, "each saves one product in eight; 0 chooses"}},
    .scratch = scratch,
    .norm_error = norm_error,
};
