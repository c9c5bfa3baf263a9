/* A column of C as a sum of a few columns of A, each times an element of B, as in BLAS's axpy.
 * Those elements stay in registers, and A and C are read in long runs. That suits a product whose
 * time goes into moving them. A part of gemm_kernels.h. */
typedef vec weights[AXPY_COLUMNS][AXPY_TERMS];

SIMD_TARGET static ALWAYS_INLINE void axpy_rows(const struct gemm_part *p, int terms, int columns,
                                                const double *a, weights b, double *c, int64_t rows)
{
    vec sum[AXPY_COLUMNS] = {{0}};
    if (p->beta != 0) {
        UNROLLED (j, columns, AXPY_COLUMNS)
            sum[j] = load(c + j * p->ldc, rows) * p->beta;
    }
    UNROLLED (l, terms, AXPY_TERMS) {
        const vec of_a = load(a + l * p->a.term, rows);
        UNROLLED (j, columns, AXPY_COLUMNS)
            sum[j] = multiply_add(of_a, b[j][l], sum[j]);
    }
    UNROLLED (j, columns, AXPY_COLUMNS)
        store(c + j * p->ldc, sum[j], rows);
}

/* Columns `left` to `right - 1`, so many at a time. */
SIMD_TARGET static ALWAYS_INLINE void axpy(const struct gemm_part *part, int terms, int columns,
                                           int64_t left, int64_t right)
{
    const struct gemm_part p = *part; /* a copy, which the stores to C cannot change */
    for (int64_t first = left; first < right; first += columns) {
        weights b;
        UNROLLED (j, columns, AXPY_COLUMNS)
            UNROLLED (l, terms, AXPY_TERMS)
                b[j][l] = broadcast(p.alpha * p.b.at[(first + j) * p.b.line + l * p.b.term]);
        double *c = p.c + first * p.ldc;
        /* A store that straddles two cache lines costs as much as two. */
        int64_t i = min64(p.m, (int64_t)(-(uintptr_t)c % sizeof(vec) / sizeof(double)));
        if (i > 0)
            axpy_rows(&p, terms, columns, p.a.at, b, c, i);
        for (; i + LANES <= p.m; i += LANES)
            axpy_rows(&p, terms, columns, p.a.at + i, b, c + i, LANES);
        if (i < p.m)
            axpy_rows(&p, terms, columns, p.a.at + i, b, c + i, p.m - i);
    }
}

#define AXPY(terms, columns)                                                                       \
    SIMD_TARGET static void axpy_##terms##_##columns(const struct gemm_part *p, int64_t left,      \
                                                     int64_t right)                                \
    {                                                                                              \
        axpy(p, terms, columns, left, right);                                                      \
    }
#define AXPY_NAME(terms, columns) axpy_##terms##_##columns,
#define EACH_AXPY(f, j) f(1, j) f(2, j) f(3, j) f(4, j) f(5, j) f(6, j) f(7, j) f(8, j)
#define ALL_AXPY(f) EACH_AXPY(f, 1) EACH_AXPY(f, 2) EACH_AXPY(f, 3)
ALL_AXPY(AXPY)

static void multiply_axpy(const struct gemm_part *whole)
{
    static void (*const of_size[])(const struct gemm_part *, int64_t,
                                   int64_t) = {ALL_AXPY(AXPY_NAME)};
    const int64_t n = whole->n, rest = n % AXPY_COLUMNS;
    for (int64_t l = 0; l < whole->k; l += AXPY_TERMS) {
        const struct gemm_part p = sub_part(whole, 0, whole->m, 0, n, l, AXPY_TERMS);
        if (n > rest)
            of_size[AXPY_TERMS * (AXPY_COLUMNS - 1L) + p.k - 1](&p, 0, n - rest);
        if (rest)
            of_size[AXPY_TERMS * (rest - 1) + p.k - 1](&p, n - rest, n);
    }
}
