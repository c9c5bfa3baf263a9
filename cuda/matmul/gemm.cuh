/* The product that the tuned kernels compute: C = alpha A B + beta C. Each matrix has two strides,
 * so a transposed one needs no copy. */
#ifndef PARLAB_MATMUL_GEMM_CUH
#define PARLAB_MATMUL_GEMM_CUH

#include "launch.cuh"
#include "mma.cuh"
#include "problems/matmul/matmul.h"

template <typename T>
struct Matrix {
    T *corner;
    int64_t down, across; /* to the next row, and to the next column */

    __host__ __device__ T &operator()(int64_t i, int64_t j) const
    {
        return corner[i * down + j * across];
    }

    __host__ __device__ Matrix from(int64_t i, int64_t j) const
    {
        return {&(*this)(i, j), down, across};
    }

    __host__ __device__ Matrix transposed(bool wanted = true) const
    {
        return wanted ? Matrix{corner, across, down} : *this;
    }
};

struct Gemm {
    int64_t m, n, k;
    Matrix<const double> a, b;
    Matrix<double> c;
    double alpha, beta;
    int64_t slice_terms; /* see slices.cuh */

    /* The same work, as C' = B' A'. */
    Gemm transposed() const
    {
        return {n, m, k, b.transposed(), a.transposed(), c.transposed(), alpha, beta, slice_terms};
    }

    /* Slice blockIdx.y of the sum. Its C follows those of the earlier slices. */
    __device__ Gemm own_slice() const
    {
        const int64_t l = blockIdx.y * slice_terms;
        Gemm slice = *this;
        slice.k = min(slice_terms, k - l);
        slice.a = a.from(0, l), slice.b = b.from(l, 0);
        slice.c.corner += blockIdx.y * m * n;
        return slice;
    }

    /* The part that makes so many elements of C, from (i, j) on. It is smaller at C's edge. */
    __device__ Gemm tile(int64_t i, int64_t j, int64_t rows, int64_t columns) const
    {
        Gemm tile = *this;
        tile.m = min(m - i, rows), tile.n = min(n - j, columns);
        tile.a = a.from(i, 0), tile.b = b.from(0, j), tile.c = c.from(i, j);
        return tile;
    }
};

static inline Gemm gemm_of(const product &p, const gemm_form &form)
{
    const bool adds = p.k && form.alpha != 0; /* otherwise A and B must not be read */
    return {p.m,
            p.n,
            adds ? p.k : 0,
            Matrix<const double>{p.a, 1, p.lda}.transposed(form.a_transposed),
            Matrix<const double>{p.b, 1, p.ldb}.transposed(form.b_transposed),
            {p.c, 1, p.ldc},
            adds ? form.alpha : 0,
            form.beta,
            p.k};
}

/* pointer + count. Given plain C++, the compiler works out all of a lane's offsets in advance, and
 * then has too few registers to keep them. */
template <typename T>
__device__ __forceinline__ T *step(T *pointer, int64_t count)
{
    asm volatile("add.s64 %0, %0, %1;" : "+l"(pointer) : "l"(count * (int64_t)sizeof(T)));
    __builtin_assume(__isGlobal(pointer));
    return pointer;
}

static __device__ __forceinline__ double combine(const Gemm &g, double sum, double old)
{
    return g.alpha * sum + g.beta * old;
}

static __device__ __forceinline__ double2 combine(const Gemm &g, double2 sum, double2 old)
{
    return {combine(g, sum.x, old.x), combine(g, sum.y, old.y)};
}

/* A lane's sums, in a warp that has M x N tiles of the tensor cores' shape. In each, the lane has
 * two rows that are APART from each other, and two columns that are four apart. */
template <int M, int N, int APART>
struct Sums {
    Fragment at[M][N];
    int row, column; /* of the first, in a tile of C */

    /* Calls visit(address in C, whether that is inside the tile, sum) for each Unit, which is one
     * element or two adjacent ones. */
    template <typename Unit, typename Visit>
    __device__ __forceinline__ void for_each(const Gemm &tile, Visit visit)
    {
        const int rows = tile.m - row, columns = tile.n - column;
        double *c = &tile.c(row, column);
#pragma unroll
        for (int j = 0; j < 2 * N; j++, c = step(c, MMA_COLUMNS / 2 * tile.c.across))
#pragma unroll
            for (int i = 0; i < 2 * M; i += sizeof(Unit) / sizeof(double)) {
                double2 &pair = j % 2 ? at[i / 2][j / 2].second : at[i / 2][j / 2].first;
                const int below = i / 2 * MMA_ROWS + i % 2 * APART;
                visit((Unit *)(c + below * tile.c.down),
                      (below < rows) & (j * MMA_COLUMNS / 2 < columns), ((Unit *)&pair)[i % 2]);
            }
    }

    /* C is read only after the sums. It can be on its way to the L2 cache while they are made. */
    template <typename Unit>
    __device__ __forceinline__ void prefetch(const Gemm &tile)
    {
        if (tile.beta != 0)
            for_each<Unit>(tile, [](const Unit *c, bool inside, Unit) {
                if (inside)
                    asm volatile("prefetch.global.L2 [%0];" : : "l"(c));
            });
    }

    /* All loads come before the first store, so that they can be under way together. */
    template <typename Unit>
    __device__ __forceinline__ void update(const Gemm &tile)
    {
        for_each<Unit>(tile, [&](const Unit *c, bool inside, Unit &sum) {
            sum = combine(tile, sum, inside & (tile.beta != 0) ? *c : Unit{});
        });
        for_each<Unit>(tile, [](Unit *c, bool inside, Unit sum) {
            if (inside)
                *c = sum;
        });
    }
};

#endif
