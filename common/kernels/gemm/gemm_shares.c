/* Small and skinny products. An element of the larger factor is used only a few times, so a copy
 * would cost more than it saves: that factor is read where it is. Each thread takes a share of C,
 * or a slice of a long sum, and never waits for another.
 *
 * The order of each element's additions follows from the product's shape alone. The threads only
 * decide where C is cut, and that is always between tiles. */
#include "core/fpmode.h"
#include "core/threads.h"
#include "kernels/gemm/gemm_method.h"

enum {
    MOST_SLICES = 64,
    SHORTEST_SLICE = 512,
    MOST_PARTIAL_SUMS = 1 << 19,
    TERMS_PER_LINE = 4, /* in a slice, at least, for each row or column of C */
};

/* Copies a factor of a few lines so that its terms are adjacent. */
static void make_terms_adjacent(struct factor *x, int64_t lines, int64_t k, double *copy)
{
    for (int64_t i = 0; i < lines; i++)
#pragma GCC unroll 4
        for (int64_t l = 0; l < k; l++)
            copy[i * k + l] = x->at[i * x->line + l * x->term];
    *x = (struct factor){copy, k, 1, false};
}

static void multiply_piece(const struct gemm *plan, const struct method *how, struct gemm_part *p,
                           int thread)
{
    double *block = plan->blocks + thread * plan->block_size;
    if (how->dots) {
        if (how->copy_a)
            make_terms_adjacent(&p->a, p->m, p->k, block);
        if (how->copy_b)
            make_terms_adjacent(&p->b, p->n, p->k, block);
        plan->kernels->multiply_dots(p);
        return;
    }
    if (how->axpy) {
        plan->kernels->multiply_axpy(p);
        return;
    }
    if (how->copy_a)
        plan->kernels->pack_a(p, block);
    for (int64_t i = 0; i < p->m; i += how->block_rows)
        for (int64_t j = 0; j < p->n; j += how->strip_columns) {
            const struct gemm_part strip =
                sub_part(p, i, how->block_rows, j, how->strip_columns, 0, p->k);
            plan->kernels->multiply_tiles(&strip);
            if (plan->poll && thread == 0 && i == 0)
                plan->poll(plan->context);
        }
}

static void multiply_in_pieces(const struct gemm *plan, const struct method *how,
                               const struct gemm_part *share, int thread)
{
    for (int64_t j = 0; j < share->n; j += how->piece_columns)
        for (int64_t i = 0; i < share->m; i += how->piece_rows)
            for (int64_t l = 0; l < share->k; l += how->terms) {
                struct gemm_part piece =
                    sub_part(share, i, how->piece_rows, j, how->piece_columns, l, how->terms);
                piece.in_memory = how->in_memory;
                piece.a_ahead = how->a_ahead, piece.c_ahead = l == 0 ? how->c_ahead : 0;
                multiply_piece(plan, how, &piece, thread);
            }
}

enum { BUFFER_ROWS = 10 * STRIP };

/* NOLINTBEGIN(clang-analyzer-core.*): it cannot see that the kernels fill the buffer */
/* The elements of a row are adjacent in a transposed C, so this takes one row at a time. */
static ALWAYS_INLINE void add_buffer(const struct gemm_part *p, int columns, bool reads,
                                     double (*restrict buffer)[BUFFER_ROWS])
{
    const int64_t m = p->m, stride = p->c_row;
    const double beta = p->beta;
    double *restrict c = p->c;
#pragma GCC unroll 2
    for (int64_t i = 0; i < m; i++, c += stride)
#pragma GCC unroll 3
        for (int j = 0; j < columns; j++)
            c[j] = reads ? buffer[j][i] + beta * c[j] : buffer[j][i];
}
/* NOLINTEND(clang-analyzer-core.*) */

/* The kernels cannot write a transposed C. They write to a buffer, which is then added to it. */
static void multiply_transposed(const struct gemm *plan, const struct method *how,
                                const struct gemm_part *share, int thread)
{
    _Alignas(CACHE_LINE) double buffer[AXPY_COLUMNS][BUFFER_ROWS];
    for (int64_t top = 0; top < share->m; top += BUFFER_ROWS) {
        const struct gemm_part p = sub_part(share, top, BUFFER_ROWS, 0, share->n, 0, share->k);
        struct gemm_part buffered = p;
        buffered.c = buffer[0], buffered.c_row = 1, buffered.ldc = BUFFER_ROWS, buffered.beta = 0;
        multiply_in_pieces(plan, how, &buffered, thread);
#pragma GCC unroll 3
        for (int columns = 1; columns <= AXPY_COLUMNS; columns++) { /* as constants */
            if (p.n == columns && p.beta == 0)
                add_buffer(&p, columns, false, buffer);
            else if (p.n == columns)
                add_buffer(&p, columns, true, buffer);
        }
    }
}

static void multiply_share(const struct gemm *plan, const struct method *how,
                           const struct gemm_part *share, int thread)
{
    (share->c_row == 1 ? multiply_in_pieces : multiply_transposed)(plan, how, share, thread);
}

enum { STACK_TERMS = 64 };

__attribute__((noinline)) static void multiply_on_stack(const struct gemm_kernels *kernels,
                                                        struct gemm_part *p)
{
    _Alignas(CACHE_LINE) double block[LOW_BLOCK * STACK_TERMS];
    if (p->a.line != 1 && p->m <= LOW_BLOCK && p->k <= STACK_TERMS && !suits_dots(kernels, p)) {
        kernels->pack_a(p, block);
        kernels->multiply_tiles(p);
        return;
    }
    const struct gemm plan = {
        .kernels = kernels, .rows = LOW_BLOCK, .terms = STACK_TERMS, .blocks = block};
    const struct method how = choose_method(&plan, p);
    multiply_share(&plan, &how, p, 0);
}

void pl_gemm_small(enum isa isa, struct gemm_part *p)
{
    const struct gemm_kernels *kernels = kernels_of(isa);
    const fenv_t callers_mode = fp_enter();
    const bool dots = suits_dots(kernels, p), direct = p->c_row == 1;
    if (direct && suits_axpy(kernels, p))
        kernels->multiply_axpy(p);
    else if (direct && !dots && p->a.line == 1)
        kernels->multiply_tiles(p);
    else if (direct && dots && p->a.term == 1 && p->b.term == 1)
        kernels->multiply_dots(p);
    else
        multiply_on_stack(kernels, p);
    fp_leave(&callers_mode);
}

/* A power of two, which most numbers of threads divide. A C of a few columns is sliced sooner:
 * cutting it between threads would leave each with short runs of A. */
int64_t pl_gemm_slices(int64_t m, int64_t n, int64_t k)
{
    const int64_t shortest =
        n <= AXPY_COLUMNS ? SHORTEST_SLICE : max64(TERMS_PER_LINE * max64(m, n), SHORTEST_SLICE);
    int64_t slices = 1;
    while (slices < MOST_SLICES && k >= 2 * slices * shortest &&
           2 * slices * m * n <= MOST_PARTIAL_SUMS &&
           gemm_cost(m, n, k) >= 2.0 * (double)slices * WORTH_A_THREAD)
        slices *= 2;
    return slices;
}

int64_t pl_gemm_partial_sums(int64_t m, int64_t n, int64_t k)
{
    const int64_t slices = min64(MOST_SLICES, k / SHORTEST_SLICE);
    return slices < 2 ? 0 : min64(slices * min64(m * n, MOST_PARTIAL_SUMS), MOST_PARTIAL_SUMS);
}

/* The shares of C form a grid, and each slice of the sum has such a grid. */
struct shares {
    int64_t rows, columns, terms; /* of one */
    int64_t down, across, slices;
};

/* Where shares meet within a column, each core prefetches lines of C that the other is writing.
 * With few terms, that costs more than unequal shares of whole columns. */
static double cost_of_share(const struct gemm_part *p, int64_t rows, int64_t columns)
{
    enum { CONTESTED_ROWS = 7 * LOW_BLOCK };
    if (rows == p->m)
        return gemm_cost(rows, columns, p->k);
    return gemm_cost(rows + LOW_BLOCK, columns, p->k) + gemm_cost(CONTESTED_ROWS, columns, 0);
}

/* Of the grids with `wanted` shares, the one whose largest share costs least. */
static void cut_c(struct shares *s, const struct gemm_kernels *tile, const struct gemm_part *p,
                  int64_t wanted)
{
    for (int64_t down = 1; down <= wanted; down++) {
        if (wanted % down)
            continue;
        const int64_t rows = min64(p->m, round_up(ceil_div(p->m, down), tile->rows));
        const int64_t columns = min64(p->n, round_up(ceil_div(p->n, wanted / down), tile->columns));
        if (cost_of_share(p, rows, columns) < cost_of_share(p, s->rows, s->columns))
            s->rows = rows, s->columns = columns;
    }
    s->down = ceil_div(p->m, s->rows), s->across = ceil_div(p->n, s->columns);
}

static void take_share(const struct gemm *plan, const struct method *how,
                       const struct gemm_part *whole, const struct shares *s, int64_t index,
                       int thread)
{
    const int64_t slice = index / (s->down * s->across), i = index % s->down * s->rows,
                  j = index / s->down % s->across * s->columns;
    struct gemm_part share = sub_part(whole, i, s->rows, j, s->columns, slice * s->terms, s->terms);
    if (slice > 0) {
        share.c = plan->partial_sums + ((slice - 1) * whole->n + j) * whole->m + i;
        share.c_row = 1, share.ldc = whole->m, share.beta = 0;
    }
    multiply_share(plan, how, &share, thread);
}

/* The first slice went to C itself. The others follow in their order, whoever computed them. */
static void add_slices(const struct gemm_part *whole, const double *partial, int64_t slices)
{
    for (int64_t slice = 1; slice < slices; slice++)
        for (int64_t j = 0; j < whole->n; j++, partial += whole->m)
#pragma omp simd
            for (int64_t i = 0; i < whole->m; i++)
                whole->c[i * whole->c_row + j * whole->ldc] += partial[i];
}

void pl_gemm_by_shares(const struct gemm *plan, const struct gemm_part *whole, int threads)
{
    const struct method how = choose_method(plan, whole);
    const int64_t slices = pl_gemm_slices(whole->m, whole->n, whole->k);
    if (threads == 1 && slices == 1) {
        multiply_share(plan, &how, whole, 0);
        return;
    }
    struct shares s = {whole->m, whole->n, ceil_div(whole->k, slices), 1, 1, slices};
    /* With much work, shares are smaller, so that a slow core can take fewer. */
    const bool much = gemm_cost(whole->m, whole->n, whole->k) > 256.0 * threads * WORTH_A_THREAD;
    if (threads > 1)
        cut_c(&s, plan->kernels, whole, ceil_div(much ? 4 * (int64_t)threads : threads, slices));
    const int64_t count = s.down * s.across * slices;
    if (threads == 1) {
        for (int64_t index = 0; index < count; index++)
            take_share(plan, &how, whole, &s, index, 0);
    } else {
#pragma omp parallel num_threads(threads)
        {
            const fenv_t callers_mode = fp_enter();
            if (much) { /* NOLINT(bugprone-branch-clone): the schedules differ */
#pragma omp for schedule(dynamic) nowait
                for (int64_t index = 0; index < count; index++)
                    take_share(plan, &how, whole, &s, index, omp_get_thread_num());
            } else {
#pragma omp for schedule(static) nowait
                for (int64_t index = 0; index < count; index++)
                    take_share(plan, &how, whole, &s, index, omp_get_thread_num());
            }
            fp_leave(&callers_mode);
        }
    }
    add_slices(whole, plan->partial_sums, slices);
}
