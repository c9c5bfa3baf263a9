/* Elements of C as dot products, with vectors along the sum. A few rows and columns are done
 * together, so that each vector that is loaded is used several times. A part of gemm_kernels.h. */
enum { DOT_ROWS = 4, DOT_COLUMNS = COLUMNS == 8 ? 4 : 2 }; /* they divide a tile, as shares do */

SIMD_TARGET static ALWAYS_INLINE void add_to_dots(vec sum[DOT_COLUMNS][DOT_ROWS], int rows,
                                                  int columns, const struct gemm_part *p,
                                                  const double *a, const double *b, int64_t terms)
{
    vec of_a[DOT_ROWS];
    UNROLLED (i, rows, DOT_ROWS)
        of_a[i] = load(a + i * p->a.line, terms);
    UNROLLED (j, columns, DOT_COLUMNS) {
        const vec of_b = load(b + j * p->b.line, terms);
        UNROLLED (i, rows, DOT_ROWS)
            sum[j][i] = multiply_add(of_a[i], of_b, sum[j][i]);
    }
}

/* Lane i of the result is the sum of the lanes of v[i]. Each round adds neighbouring lanes, and
 * packs two vectors into one. */
SIMD_TARGET static ALWAYS_INLINE vec add_lanes_of_each(vec *v, int count)
{
    UNROLLED (round, __builtin_ctz(LANES), 3) {
        UNROLLED (i, (count + 1) / 2, LANES / 2) {
            const vec first = v[2 * i], second = v[min64(2 * i + 1, count - 1)];
            v[i] = alternate_lanes(first, second, false) + alternate_lanes(first, second, true);
        }
        count = (count + 1) / 2;
    }
    return v[0];
}

SIMD_TARGET static ALWAYS_INLINE void dots(const struct gemm_part *p, int64_t row, int64_t column,
                                           int rows, int columns)
{
    const double *a = p->a.at + row * p->a.line, *b = p->b.at + column * p->b.line;
    double *c = p->c + row + column * p->ldc;
    vec sum[DOT_COLUMNS][DOT_ROWS] = {{{0}}}, second[DOT_COLUMNS][DOT_ROWS] = {{{0}}};
    int64_t l = 0;
    if (rows * columns <= 2) { /* too few sums to hide the latency of a multiply-add */
        for (; l + 2 * (int64_t)LANES <= p->k; l += 2 * (int64_t)LANES) {
            add_to_dots(sum, rows, columns, p, a + l, b + l, LANES);
            add_to_dots(second, rows, columns, p, a + l + LANES, b + l + LANES, LANES);
        }
        UNROLLED (j, columns, DOT_COLUMNS)
            UNROLLED (i, rows, DOT_ROWS)
                sum[j][i] += second[j][i];
    }
    for (; l + LANES <= p->k; l += LANES)
        add_to_dots(sum, rows, columns, p, a + l, b + l, LANES);
    if (l < p->k)
        add_to_dots(sum, rows, columns, p, a + l, b + l, p->k - l);

    enum { MOST = DOT_ROWS * DOT_COLUMNS };
    const int count = rows * columns;
    vec all[MOST], totals[MOST / LANES];
    UNROLLED (n, count, MOST)
        all[n] = sum[n / rows][n % rows];
    UNROLLED (n, ceil_div(count, LANES), MOST / LANES)
        totals[n] =
            p->alpha * add_lanes_of_each(all + n * LANES, (int)min64(LANES, count - n * LANES));
    const double beta = p->beta;
    UNROLLED (n, count, MOST) {
        const double product = ((const double *)totals)[n];
        double *element = c + n % rows + n / rows * p->ldc;
        *element = beta == 0 ? product : product + beta * *element;
    }
}

/* Rows `top` to `bottom - 1` and columns `left` to `right - 1`, in groups of one shape. */
#define DOTS(rows, columns)                                                                        \
    SIMD_TARGET static void dots_##rows##_##columns(const struct gemm_part *p, int64_t top,        \
                                                    int64_t bottom, int64_t left, int64_t right)   \
    {                                                                                              \
        for (int64_t i = top; i < bottom && (columns) <= DOT_COLUMNS; i += (rows))                 \
            for (int64_t j = left; j < right; j += (columns))                                      \
                dots(p, i, j, rows, columns);                                                      \
    }
#define DOTS_NAME(rows, columns) dots_##rows##_##columns,
#define EACH_DOTS(f, rows) f(rows, 1) f(rows, 2) f(rows, 3) f(rows, 4)
#define ALL_DOTS(f) EACH_DOTS(f, 1) EACH_DOTS(f, 2) EACH_DOTS(f, 3) EACH_DOTS(f, 4)
ALL_DOTS(DOTS)

static void dots_in(const struct gemm_part *p, int64_t top, int64_t bottom, int64_t left,
                    int64_t right)
{
    static void (*const of_size[])(const struct gemm_part *, int64_t, int64_t, int64_t,
                                   int64_t) = {ALL_DOTS(DOTS_NAME)};
    if (top < bottom && left < right)
        of_size[4 * (min64(DOT_ROWS, bottom - top) - 1) + min64(DOT_COLUMNS, right - left) - 1](
            p, top, bottom, left, right);
}

static ALWAYS_INLINE void dots_of_block(const struct gemm_part *p, int64_t top, int64_t bottom,
                                        int64_t left, int64_t right)
{
    const int64_t i = bottom - (bottom - top) % DOT_ROWS, j = right - (right - left) % DOT_COLUMNS;
    dots_in(p, top, i, left, j);
    dots_in(p, i, bottom, left, j);
    dots_in(p, top, i, j, right);
    dots_in(p, i, bottom, j, right);
}

/* The larger factor is read from memory once: if the other has several groups of lines, it goes by
 * in blocks that stay in the cache. */
static void multiply_dots(const struct gemm_part *p)
{
    const int64_t lines = min64(p->m, p->n) <= DOT_COLUMNS ? max64(p->m, p->n) : 4L * DOT_ROWS;
    if (p->m > p->n)
        for (int64_t i = 0; i < p->m; i += lines)
            dots_of_block(p, i, min64(i + lines, p->m), 0, p->n);
    else
        for (int64_t j = 0; j < p->n; j += lines)
            dots_of_block(p, 0, p->m, j, min64(j + lines, p->n));
}
