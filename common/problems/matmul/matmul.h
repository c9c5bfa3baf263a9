/* Matrix multiply: C (m x n) += A (m x k) B (k x n), in doubles. Matrices are column-major: X
 * numbers the rows, and element (i, j) of C is c[i + j * ldc]. */
#ifndef PARLAB_MATMUL_H
#define PARLAB_MATMUL_H

#include "core/task.h"

enum { MATRIX_A, MATRIX_B, MATRIX_C, MATRICES };
enum { SIZE_M, SIZE_N, SIZE_K };

struct product {
    int64_t m, n, k;
    const double *a, *b;
    double *c;
    int64_t lda, ldb, ldc;
};

/* The libraries' general form: C = alpha op(A) op(B) + beta C, where op() may transpose. */
struct gemm_form {
    double alpha, beta;
    bool a_transposed, b_transposed;
};

/* The product of what this worker holds: all of it, except under MPI. */
static inline struct product product_of(const struct task *task)
{
    const struct array *a = &task->array[MATRIX_A], *b = &task->array[MATRIX_B],
                       *c = &task->array[MATRIX_C];
    const struct product p = {box_extent(c->own, X),   box_extent(c->own, Y),   task->size[SIZE_K],
                              (const double *)a->data, (const double *)b->data, (double *)c->data,
                              array_stride(a, Y),      array_stride(b, Y),      array_stride(c, Y)};
    return p;
}

/* The j-l-i loop: each column of C gathers multiples of A's columns, with unit stride inside. */
static inline void multiply(struct product p)
{
    for (int64_t j = 0; j < p.n; j++)
        for (int64_t l = 0; l < p.k; l++) {
            const double factor = p.b[l + j * p.ldb];
            for (int64_t i = 0; i < p.m; i++)
                p.c[i + j * p.ldc] += p.a[i + l * p.lda] * factor;
        }
}

/* Rows i on, columns j on and terms l on of a product, up to so many of each. */
static inline struct product part_of(struct product p, int64_t i, int64_t rows, int64_t j,
                                     int64_t columns, int64_t l, int64_t terms)
{
    p.m = min64(rows, p.m - i);
    p.n = min64(columns, p.n - j);
    p.k = min64(terms, p.k - l);
    p.a += i + l * p.lda;
    p.b += l + j * p.ldb;
    p.c += i + j * p.ldc;
    return p;
}

static inline bool has_terms(const struct task *task)
{
    return task->size[SIZE_M] && task->size[SIZE_N] && task->size[SIZE_K];
}

static inline void matmul_declare(struct task *task)
{
    const int64_t m = task->size[SIZE_M], n = task->size[SIZE_N], k = task->size[SIZE_K];
    const int64_t shapes[MATRICES][AXES] = {{m, k, 1}, {k, n, 1}, {m, n, 1}};
    for (int i = 0; i < MATRICES; i++) {
        task->array[i] = array_whole(FLOAT64, 2, shapes[i]);
        task->array[i].column_major = true;
    }
}

#endif
