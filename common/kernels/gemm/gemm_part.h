/* What the loops of the tuned matmul and its kernels share. */
#ifndef PARLAB_GEMM_PART_H
#define PARLAB_GEMM_PART_H

#include "kernels/gemm/gemm.h"

/* A or B. Both are a set of lines with k terms each: the rows of op(A), or the columns of op(B).
 * Term l of line i is at[i * line + l * term], so a transpose only exchanges the two strides.
 *
 * A packed factor is slivers of as many lines as a tile has. The formula then holds for the first
 * line of a sliver, and the others follow it in memory. */
struct factor {
    const double *at;
    int64_t line, term;
    bool packed;
};

/* C = alpha A B + beta C, for a part of the product. */
struct gemm_part {
    int64_t m, n, k;
    struct factor a, b;
    double *c;
    int64_t ldc;
    double alpha, beta;
    int64_t c_row;            /* from one row of C to the next. The kernels need it to be 1 */
    bool in_memory;           /* a factor is too large for the cache */
    int64_t a_ahead, c_ahead; /* if not 0, each tile prefetches what is so much further on */
};

enum {
    AXPY_TERMS = 8, /* and columns: the elements of B that gemm_axpy.h keeps in registers */
    AXPY_COLUMNS = 3,
    WORTH_TRANSPOSING = 32, /* columns of a low C */
};

/* A stride that is never taken counts as 1, which lets more kernels read the factor in place. */
static inline struct factor factor_of(const double *at, int64_t lines, int64_t terms,
                                      int64_t leading, bool terms_adjacent)
{
    return (struct factor){at, terms_adjacent && lines > 1 ? leading : 1,
                           !terms_adjacent && terms > 1 ? leading : 1, false};
}

static ALWAYS_INLINE struct gemm_part whole_of(struct product x, struct gemm_form form)
{
    const struct factor a = factor_of(x.a, x.m, x.k, x.lda, form.a_transposed),
                        b = factor_of(x.b, x.n, x.k, x.ldb, !form.b_transposed);
    /* A few rows of C are also columns of its transpose, B'A', and a column fills the vectors. */
    if (b.line == 1 &&
        ((x.m == 1 && x.ldc == 1) || (x.m <= AXPY_COLUMNS && x.n >= WORTH_TRANSPOSING)))
        return (struct gemm_part){x.n, x.m, x.k, b, a, x.c, 1, form.alpha, form.beta, x.ldc};
    return (struct gemm_part){x.m, x.n, x.k, a, b, x.c, x.ldc, form.alpha, form.beta, 1};
}

/* Rows i on, columns j on and terms l on, up to so many of each. Only the first terms scale C. */
static inline struct gemm_part sub_part(const struct gemm_part *whole, int64_t i, int64_t rows,
                                        int64_t j, int64_t columns, int64_t l, int64_t terms)
{
    struct gemm_part p = *whole;
    p.m = min64(rows, p.m - i);
    p.n = min64(columns, p.n - j);
    p.k = min64(terms, p.k - l);
    p.a.at += i * p.a.line + l * p.a.term;
    p.b.at += j * p.b.line + l * p.b.term;
    p.c += i * p.c_row + j * p.ldc;
    p.beta = l == 0 ? p.beta : 1;
    return p;
}

/* What differs between instruction sets. */
struct gemm_kernels {
    int lanes, rows, columns; /* of a vector, and of the tile of C that is kept in registers */
    /* These two point the part at the packed copy. */
    void (*pack_a)(struct gemm_part *part, double *packed);
    void (*pack_b)(struct gemm_part *part, double *packed);
    /* Vectors run down A's columns, so A must be packed or have a.line == 1. */
    void (*multiply_tiles)(const struct gemm_part *part);
    /* Vectors run along the sum, so both factors must have term == 1. */
    void (*multiply_dots)(const struct gemm_part *part);
    /* For a.line == 1. */
    void (*multiply_axpy)(const struct gemm_part *part);
};
extern const struct gemm_kernels ISA_NAMES(pl_gemm_kernels);

static inline const struct gemm_kernels *kernels_of(enum isa isa)
{
    static const struct gemm_kernels *const table[ISA_COUNT] = ISA_TABLE(&pl_gemm_kernels);
    return table[isa];
}

enum { STRIP = 96 }; /* columns that are multiplied at a time: whole tiles on any ISA */

/* The same number of pieces as `most` would give, but equal ones, of whole units. */
static inline int64_t even_pieces(int64_t length, int64_t most, int64_t unit)
{
    return length <= most ? length : round_up(ceil_div(length, ceil_div(length, most)), unit);
}

/* A product's time in multiply-adds. Moving an element costs about as much as 8 of them. */
static inline double gemm_cost(int64_t rows, int64_t columns, int64_t terms)
{
    const double m = (double)rows, n = (double)columns, k = (double)terms;
    return m * n * k + 8 * (m * k + k * n + 2 * m * n);
}

enum { WORTH_A_THREAD = 1 << 18 }; /* the cost at which a thread saves more time than it takes */

/* Not empty, and not worth a second thread. The tiniest are recognised with no arithmetic. */
static inline bool is_small_product(int64_t m, int64_t n, int64_t k)
{
    return m > 0 && n > 0 && k > 0 && ((m | n | k) < 64 || gemm_cost(m, n, k) < 2 * WORTH_A_THREAD);
}

/* Such a product needs no plan. This sets its own floating-point mode; alpha must not be 0. */
void pl_gemm_small(enum isa isa, struct gemm_part *whole);

/* The two ways to share a product between threads. */
void pl_gemm_by_panels(const struct gemm *plan, const struct gemm_part *whole, int threads);
void pl_gemm_by_shares(const struct gemm *plan, const struct gemm_part *whole, int threads);

/* The sum is cut into this many slices, which different threads may take. */
int64_t pl_gemm_slices(int64_t m, int64_t n, int64_t k);
/* The elements of partial_sums that products up to this size need. */
int64_t pl_gemm_partial_sums(int64_t m, int64_t n, int64_t k);

#endif
