/* An outer product, whose sums have one term. All the time goes into C, so each column is one run
 * of aligned vectors. A part of gemm_kernels.h. */

SIMD_TARGET static ALWAYS_INLINE void update_rows(const struct gemm_part *p, double *c,
                                                  const double *a, vec b, int64_t rows)
{
    vec sum = multiply_add(load(a, rows), b, (vec){0}) * p->alpha;
    if (p->beta != 0)
        sum = multiply_add(load(c, rows), broadcast(p->beta), sum);
    store(c, sum, rows);
}

SIMD_TARGET static void multiply_outer(const struct gemm_part *part)
{
    const struct gemm_part p = *part; /* a copy, which the stores to C cannot change */
    for (int64_t j = 0; j < p.n; j++) {
        const vec b = broadcast(p.b.at[j * p.b.line]);
        double *c = p.c + j * p.ldc;
        int64_t i = min64(p.m, (int64_t)(-(uintptr_t)c % sizeof(vec) / sizeof(double)));
        if (i > 0)
            update_rows(&p, c, p.a.at, b, i);
#pragma GCC unroll 4
        for (; i + LANES <= p.m; i += LANES)
            update_rows(&p, c + i, p.a.at + i, b, LANES);
        if (i < p.m)
            update_rows(&p, c + i, p.a.at + i, b, p.m - i);
    }
}
