/* The micro-kernel, which keeps a tile of C in registers. A part of gemm_kernels.h. */

/* A whole tile is VECTORS x COLUMNS. Those at the edges of C are smaller. */
struct shape {
    int vectors, columns;
    int64_t last_lanes; /* rows in the last vector */
};
typedef vec tile[COLUMNS][VECTORS];

#define EACH_VECTOR(j, v, shape)                                                                   \
    UNROLLED (j, (shape).columns, COLUMNS)                                                         \
        UNROLLED (v, (shape).vectors, VECTORS)

static ALWAYS_INLINE int64_t lanes_in(int64_t v, struct shape shape)
{
    return v + 1 < shape.vectors ? LANES : shape.last_lanes;
}

SIMD_TARGET static ALWAYS_INLINE vec load_rows(const double *column, int64_t v, struct shape shape)
{
    return load(column + v * LANES, lanes_in(v, shape));
}

/* Adds one term to every element of the tile: VECTORS loads and COLUMNS broadcasts feed
 * VECTORS x COLUMNS multiply-adds. `stride` is between B's columns. */
SIMD_TARGET static ALWAYS_INLINE void add_term(tile sum, struct shape shape, const double *a,
                                               const double *b, int64_t stride, bool sliver)
{
    vec of_a[VECTORS];
    UNROLLED (v, shape.vectors, VECTORS)
        of_a[v] = load_rows(a, v, shape);
    EACH_VECTOR (j, v, shape)
        sum[j][v] =
            multiply_add(of_a[v], broadcast(sliver ? of_sliver(b, j) : b[j * stride]), sum[j][v]);
}

/* The empty statement hides where `c` came from. Otherwise the compiler works out all of a tile's
 * addresses at once, and keeps them on the stack. */
static ALWAYS_INLINE double *next_column(double *c, int64_t ldc)
{
    __asm__ volatile("" : "+r"(c));
    return c + ldc;
}

/* Loads and stores take turns, since a burst of stores would fill their queue. But a load that
 * overlaps an earlier masked store has to wait for it, so at an edge the stores stay behind. */
SIMD_TARGET static ALWAYS_INLINE void update_c(double *c, int64_t ldc, tile sum, struct shape shape,
                                               double alpha, double beta)
{
    if (alpha != 1) {
        EACH_VECTOR (j, v, shape)
            sum[j][v] *= alpha;
    }
    if (beta == 0) {
        UNROLLED (j, shape.columns, COLUMNS) {
            UNROLLED (v, shape.vectors, VECTORS)
                store(c + v * LANES, sum[j][v], lanes_in(v, shape));
            c = next_column(c, ldc);
        }
        return;
    }
    const int lag = __builtin_constant_p(shape.last_lanes) ? 0
                    : shape.vectors > 1                    ? 1
                                                           : shape.columns;
    double *behind = c;
    UNROLLED (j, shape.columns + lag, 2L * COLUMNS) {
        UNROLLED (v, shape.vectors, VECTORS) {
            if (j < shape.columns)
                sum[j][v] = multiply_add(load_rows(c, v, shape), broadcast(beta), sum[j][v]);
            if (j >= lag)
                store(behind + v * LANES, sum[j - lag][v], lanes_in(v, shape));
        }
        if (j < shape.columns)
            c = next_column(c, ldc);
        if (j >= lag)
            behind = lag ? next_column(behind, ldc) : c;
    }
}

/* A whole tile from packed factors, where large products spend their time. `upcoming` is part of
 * the next sliver of B, to be fetched meanwhile, as is the tile of C. */
SIMD_TARGET static ALWAYS_INLINE void packed_tile(const struct gemm_part *p, const double *a,
                                                  const double *b, double *c,
                                                  const double *upcoming)
{
    enum { TERMS_AHEAD = 8 };
    const struct shape whole = {VECTORS, COLUMNS, LANES};
    tile sum = {{{0}}};
    int64_t l = 0;
    for (int64_t group = 0; l + LINE <= p->k; group++) {
        for (int64_t i = 0; group < COLUMNS && i < ROWS + LINE; i += LINE)
            __builtin_prefetch(c + min64(i, ROWS - 1) + group * p->ldc, 1, 2);
        __builtin_prefetch(upcoming + l, 0, 2);
#pragma GCC unroll 2
        for (int i = 0; i < LINE; i++, l++) {
            UNROLLED (line, ROWS / LINE, VECTORS)
                __builtin_prefetch(a + (l + TERMS_AHEAD) * ROWS + line * LINE);
            add_term(sum, whole, a + l * ROWS, b + l * COLUMNS, 1, true);
        }
    }
    for (; l < p->k; l++)
        add_term(sum, whole, a + l * ROWS, b + l * COLUMNS, 1, true);
    update_c(c, p->ldc, sum, whole, p->alpha, p->beta);
}

/* A tile of any shape, from factors with any strides. */
SIMD_TARGET static ALWAYS_INLINE void strided_tile(const struct gemm_part *p, struct shape shape,
                                                   const double *a, const double *b, double *c,
                                                   const double *upcoming, int64_t upcoming_step)
{
    const int64_t a_term = p->a.term, b_term = p->b.term, stride = p->b.packed ? 1 : p->b.line;
    int64_t terms = p->k;
    tile sum = {{{0}}};
    /* A small tile has too few sums to hide the latency of a multiply-add, so it keeps two sets. */
    if (shape.vectors * shape.columns <= 4 && terms >= 16) {
        tile second = {{{0}}};
        for (; terms >= 2; terms -= 2, a += 2 * a_term, b += 2 * b_term) {
            add_term(sum, shape, a, b, stride, false);
            add_term(second, shape, a + a_term, b + b_term, stride, false);
        }
        EACH_VECTOR (j, v, shape)
            sum[j][v] += second[j][v];
    }
    if (p->in_memory && shape.columns == COLUMNS && shape.vectors > 1) {
        for (; terms > 0; terms--, a += a_term, b += b_term, upcoming += upcoming_step) {
            __builtin_prefetch(upcoming, 0, 2);
            add_term(sum, shape, a, b, stride, false);
        }
    } else {
        for (; terms > 0; terms--, a += a_term, b += b_term)
            add_term(sum, shape, a, b, stride, false);
    }
    update_c(c, p->ldc, sum, shape, p->alpha, p->beta);
}

/* With few terms, a tile mostly waits for C, and the hardware does not foresee its short runs. */
static ALWAYS_INLINE void prefetch_c(const struct gemm_part *p, struct shape shape, const double *c)
{
    UNROLLED (j, shape.columns, COLUMNS)
        for (int64_t i = 0; i < shape.vectors * (int64_t)LANES; i += LINE)
            __builtin_prefetch(c + i + j * p->ldc, 1, 3);
}

/* Rows `top` to `bottom - 1` and columns `left` to `right - 1`, in tiles of one shape. */
SIMD_TARGET static ALWAYS_INLINE void strided_tiles(const struct gemm_part *p, struct shape shape,
                                                    int64_t top, int64_t bottom, int64_t left,
                                                    int64_t right)
{
    for (int64_t j = left; j < right; j += COLUMNS) {
        const double *a = p->a.at + top * p->a.line, *b = p->b.at + j * p->b.line;
        double *c = p->c + top + j * p->ldc;
        for (int64_t i = top; i < bottom; i += ROWS, a += ROWS * p->a.line, c += ROWS) {
            if (p->c_ahead)
                prefetch_c(p, shape, c + p->c_ahead);
            for (int64_t l = 0; p->a_ahead && j == 0 && l < p->k; l++)
                UNROLLED (line, ROWS / LINE, VECTORS)
                    __builtin_prefetch(a + l * p->a.term + p->a_ahead + line * LINE);
            /* Meanwhile fetch a part of what comes next from the factor that is in memory. */
            const double *upcoming = p->a.packed
                                         ? b + (COLUMNS + (uint64_t)i / ROWS % COLUMNS) * p->b.line
                                         : a + p->m + j % ROWS;
            strided_tile(p, shape, a, b, c, upcoming, p->a.packed ? p->b.term : p->a.term);
        }
    }
}

SIMD_TARGET static void packed_tiles(const struct gemm_part *p, int64_t bottom, int64_t right)
{
    for (int64_t j = 0; j < right; j += COLUMNS)
        for (int64_t i = 0; i < bottom; i += ROWS) {
            const double *b = p->b.at + j * p->k;
            packed_tile(p, p->a.at + i * p->k, b, p->c + i + j * p->ldc,
                        b + (COLUMNS + i / ROWS % COLUMNS) * p->k);
        }
}

/* A function for each shape. `vectors` is 0 for whole columns of a tile, which need no mask. */
typedef void tiles_of_shape(const struct gemm_part *p, int64_t top, int64_t bottom, int64_t left,
                            int64_t right);
#define TILES(vectors, columns)                                                                    \
    SIMD_TARGET static void tiles_##vectors##_##columns(                                           \
        const struct gemm_part *p, int64_t top, int64_t bottom, int64_t left, int64_t right)       \
    {                                                                                              \
        const struct shape whole = {VECTORS, columns, LANES},                                      \
                           edge = {vectors, columns,                                               \
                                   bottom - top - ((vectors)-1) * (int64_t)LANES};                 \
        if ((vectors) <= VECTORS && (columns) <= COLUMNS)                                          \
            strided_tiles(p, (vectors) ? edge : whole, top, (vectors) ? top + 1 : bottom, left,    \
                          right);                                                                  \
    }
#define TILES_NAME(vectors, columns) tiles_##vectors##_##columns,
#define EACH_TILES(f, v) f(v, 1) f(v, 2) f(v, 3) f(v, 4) f(v, 5) f(v, 6) f(v, 7) f(v, 8)
#define ALL_TILES(f)                                                                               \
    EACH_TILES(f, 0) EACH_TILES(f, 1) EACH_TILES(f, 2) EACH_TILES(f, 3) EACH_TILES(f, 4)
ALL_TILES(TILES)

/* The whole tiles, the lower edge, the right edge and the corner. */
static void multiply_tiles(const struct gemm_part *p)
{
    static tiles_of_shape *const of_shape[] = {ALL_TILES(TILES_NAME)};
    const uint64_t m = p->m, n = p->n, vectors = (m % ROWS + LANES - 1) / LANES,
                   columns = n % COLUMNS;
    const int64_t bottom = (int64_t)(m - m % ROWS), right = (int64_t)(n - columns);
    if (right && bottom && p->b.packed)
        packed_tiles(p, bottom, right);
    else if (right && bottom)
        of_shape[COLUMNS - 1](p, 0, bottom, 0, right);
    if (right && vectors)
        of_shape[8 * vectors + COLUMNS - 1](p, bottom, p->m, 0, right);
    if (columns && bottom)
        of_shape[columns - 1](p, 0, bottom, right, p->n);
    if (columns && vectors)
        of_shape[8 * vectors + columns - 1](p, bottom, p->m, right, p->n);
}
