/* Packing: a factor is copied into slivers of `width` lines, each in the order of the sum. The
 * micro-kernel then reads it from front to back. A part of gemm_kernels.h. */

/* The lines are adjacent, so each term is a plain copy. */
SIMD_TARGET static ALWAYS_INLINE void pack_by_copying(double *packed, struct factor x,
                                                      int64_t lines, int64_t k, int64_t width)
{
    enum { TERMS_AHEAD = 4 };
    for (int64_t l = 0; l < k; l++) {
        const double *from = x.at + l * x.term,
                     *ahead = x.at + min64(l + TERMS_AHEAD, k - 1) * x.term;
        double *to = packed + l * width;
        int64_t i = 0;
        for (; i + width <= lines; i += width, to += width * k) {
            UNROLLED (line, (width + LINE - 1) / LINE, VECTORS)
                __builtin_prefetch(ahead + i + line * LINE);
            memcpy(to, from + i, width * sizeof(double));
        }
        for (; i < lines; i += LANES, to += LANES)
            store_some(to, load_some(from + i, min64(LANES, lines - i)),
                       min64(LANES, width - i % width));
    }
}

/* Up to LANES terms of up to LANES lines. Each round of taking alternate lanes moves one bit of an
 * element's position from its lane to its vector. */
SIMD_TARGET static ALWAYS_INLINE void transpose_square(double *to, int64_t width, int64_t room,
                                                       const double *from, int64_t stride,
                                                       int64_t lines, int64_t terms)
{
    vec v[LANES], mixed[LANES];
    UNROLLED (i, LANES, LANES)
        v[i] = load(from + min64(i, lines - 1) * stride, terms);
    UNROLLED (round, __builtin_ctz(LANES), 3) {
        UNROLLED (i, LANES, LANES)
            mixed[i] = alternate_lanes(v[2 * i % LANES], v[2 * i % LANES + 1], 2 * i >= LANES);
        UNROLLED (i, LANES, LANES)
            v[i] = mixed[i];
    }
    UNROLLED (l, terms, LANES)
        store(to + l * width, v[l], room);
}

/* The terms are adjacent. */
SIMD_TARGET static ALWAYS_INLINE void pack_by_transposing(double *packed, struct factor x,
                                                          int64_t lines, int64_t k, int64_t width)
{
    enum { LINES_AHEAD = 64 };
    for (int64_t first = 0; first < lines; first += width)
        for (int64_t i = 0; i < width && first + i < lines; i += LANES) {
            const int64_t room = width % LANES ? min64(LANES, width - i) : LANES;
            const int64_t count = min64(room, lines - first - i);
            const double *from = x.at + (first + i) * x.line;
            double *to = packed + first * k + i;
            int64_t l = 0;
            /* Short lines lie close together, and are used up too quickly to hide memory's latency.
             */
            for (int64_t ahead = 0; x.line <= 2L * LINE && ahead < LANES * x.line; ahead += LINE)
                __builtin_prefetch(from + LINES_AHEAD * x.line + ahead);
            for (; l + LANES <= k; l += LANES)
                transpose_square(to + l * width, width, room, from + l, x.line, count, LANES);
            if (l < k)
                transpose_square(to + l * width, width, room, from + l, x.line, count, k - l);
        }
}

SIMD_TARGET static ALWAYS_INLINE void pack(double *packed, struct factor *x, int64_t lines,
                                           int64_t k, int64_t width)
{
    if (x->line == 1)
        pack_by_copying(packed, *x, lines, k, width);
    else
        pack_by_transposing(packed, *x, lines, k, width);
    *x = (struct factor){packed, k, width, true};
}

SIMD_TARGET static void pack_a(struct gemm_part *p, double *packed)
{
    pack(packed, &p->a, p->m, p->k, ROWS);
}

SIMD_TARGET static void pack_b(struct gemm_part *p, double *packed)
{
    pack(packed, &p->b, p->n, p->k, COLUMNS);
}
