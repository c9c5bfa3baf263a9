/* For gemm_shares.c: which kernel suits a small or skinny product, and in what pieces. */
#ifndef PARLAB_GEMM_METHOD_H
#define PARLAB_GEMM_METHOD_H

#include "kernels/gemm/gemm_part.h"

enum {
    IN_L1 = 1 << 12, /* elements that stay in that cache, beside what streams through it */
    IN_L2 = 1 << 15,
    IN_L3 = 1 << 19,
    FEW_COLUMNS = 32,  /* of C: too few to repay a copy of a large A */
    MOST_STREAMS = 32, /* through memory, that the hardware prefetches at once */
    LOW_BLOCK = 48,    /* rows: whole tiles on any ISA */
    MOST_TERMS = 1024,
};

/* How a thread goes through its share. A piece of C stays in cache while its sum is added up,
 * `terms` at a time. The kernel gets a block of rows and a strip of columns of that piece. */
struct method {
    bool dots, axpy, copy_a, copy_b;
    int64_t piece_rows, piece_columns, terms, block_rows, strip_columns;
    bool in_memory;
    int64_t a_ahead, c_ahead;
};

/* Tiles waste lanes if C has few rows, and need a transposed A to be packed. Dot products do
 * neither, but each ends with a sum across lanes, and a factor's terms must be adjacent. */
static ALWAYS_INLINE bool suits_dots(const struct gemm_kernels *kernels, const struct gemm_part *p)
{
    if (p->a.term == 1 && p->a.line != 1 && p->n <= kernels->columns)
        return p->k >= 8 * p->n && (p->b.term == 1 || p->m > 2 * p->n);
    return p->m <= kernels->lanes / 2 && p->k >= 16 * p->m && p->b.term == 1 &&
           (p->a.term == 1 || p->n > 3 * p->m);
}

/* With one term or a few columns, a tile does little work on its short runs of A and C. Axpy's long
 * runs stream better, but it takes longer to start one. */
static ALWAYS_INLINE bool suits_axpy(const struct gemm_kernels *kernels, const struct gemm_part *p)
{
    return p->m >= 12L * kernels->lanes && p->a.line == 1 &&
           (p->k == 1 || (p->n <= AXPY_COLUMNS && p->m * (p->k + 2 * p->n) > 4L * IN_L1));
}

static inline struct method choose_method(const struct gemm *plan, const struct gemm_part *p)
{
    const int64_t m = p->m, n = p->n, k = p->k, tile_rows = plan->kernels->rows;
    const int64_t full_block = plan->rows * plan->terms;
    struct method how = {false, false, p->a.line != 1, false, m, n, k, m, n};

    if (suits_dots(plan->kernels, p)) {
        how.dots = true, how.copy_a = p->a.term != 1, how.copy_b = p->b.term != 1;
        if (min64(m, n) * k > min64(IN_L2, full_block))
            how.terms = min64(IN_L2, full_block) / min64(m, n);
        return how;
    }
    if ((how.axpy = suits_axpy(plan->kernels, p))) {
        how.piece_rows = even_pieces(m, IN_L2 / AXPY_COLUMNS, tile_rows);
        return how;
    }
    how.in_memory = max64(m, n) * k > IN_L3;
    /* Prefetch down a high C, or across a low one, unless the threads' caches together hold it. */
    if (m * n > IN_L3 * max64(1, plan->threads / 2))
        how.c_ahead = m > 8L * LOW_BLOCK ? 2L * LOW_BLOCK : p->ldc * max64(16, 8L * LOW_BLOCK / m);
    if (!how.copy_a && m * k <= IN_L1 && n * (k + m) <= IN_L2)
        return how;

    if (!how.copy_a && n <= (m * k <= 2L * IN_L2 ? STRIP : FEW_COLUMNS)) {
        /* A is read where it is. If it is large, follow a few of its columns at a time, as the
         * prefetcher can. */
        const bool one_tile_wide = n <= plan->kernels->columns;
        if (m > 8L * LOW_BLOCK && m * k > IN_L3 && n > 2)
            how.a_ahead = 2L * LOW_BLOCK;
        if (m <= 4 * tile_rows) {
            how.terms = even_pieces(k, IN_L2 / (m + n), 1);
        } else if (k <= MOST_STREAMS / 2) {
            how.piece_rows = round_up(IN_L2 / k, STRIP); /* C is the larger: follow its columns */
        } else if (m * k <= 3L * IN_L2) {
            how.block_rows = one_tile_wide ? m : 2L * LOW_BLOCK;
        } else {
            const bool few_streams = one_tile_wide && how.in_memory;
            how.terms = even_pieces(k, few_streams ? MOST_STREAMS / 4 : MOST_STREAMS, 1);
            how.piece_rows = round_up(IN_L2 / n, STRIP);
            how.block_rows = one_tile_wide ? m : LOW_BLOCK;
        }
        return how;
    }

    /* A block of A is packed, and B streams past it. A low block may have more terms, and a short
     * one more rows. But a transposed B has a stream for each term. */
    how.copy_a = true;
    const int64_t lowest = round_up(min64(m, plan->rows), tile_rows);
    int64_t most_terms = min64(full_block / lowest, MOST_TERMS);
    if (p->b.term != 1 && n > STRIP && n * k > IN_L2) {
        most_terms = min64(most_terms, MOST_STREAMS);
        if (k > most_terms)
            how.piece_columns = round_up(IN_L2 / lowest + 1, STRIP);
    }
    how.terms = even_pieces(k, most_terms, 1);
    if (round_up(m, tile_rows) * how.terms > full_block)
        how.piece_rows = even_pieces(m, full_block / how.terms / tile_rows * tile_rows, tile_rows);
    if (m > tile_rows && n * (how.terms + min64(m, how.piece_rows)) > IN_L2)
        how.strip_columns = round_up(IN_L2 / (how.terms + min64(m, how.piece_rows)) + 1, 24);
    return how;
}

#endif
