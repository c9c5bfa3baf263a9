/* Products of small whole numbers, which are exact in any order, with rows to spare in
 * each matrix. */
#ifndef PARLAB_PLAIN_PRODUCT_H
#define PARLAB_PLAIN_PRODUCT_H

#include <math.h>

#include "unit.h"

struct matrix {
    int64_t rows, columns, leading, total;
    double *memory, *at; /* NaN outside the matrix, which must be neither read nor written */
};

static inline struct matrix random_matrix(int64_t rows, int64_t columns)
{
    struct matrix x = {rows, columns, rows + roll(0, 1) * roll(0, 3)};
    const int64_t offset = roll(0, 3) ? 2 : 1;
    x.total = offset + x.leading * columns + 1;
    x.memory = malloc(x.total * sizeof(double));
    EXPECT(x.memory);
    x.at = x.memory + offset;
    for (int64_t i = 0; i < x.total; i++)
        x.memory[i] = NAN;
    for (int64_t j = 0; j < columns; j++)
        for (int64_t i = 0; i < rows; i++)
            x.at[i + j * x.leading] = (double)roll(-9, 9);
    return x;
}

struct operands {
    struct matrix a, b, c;
    double *wanted; /* C's memory afterwards */
};

static inline struct operands random_operands(int64_t m, int64_t n, int64_t k)
{
    CASE("%dx%dx%d", (int)m, (int)n, (int)k);
    struct operands x;
    x.a = random_matrix(m, k);
    x.b = random_matrix(k, n);
    x.c = random_matrix(m, n);
    x.wanted = malloc(x.c.total * sizeof(double));
    EXPECT(x.wanted);
    for (int64_t i = 0; i < x.c.total; i++)
        x.wanted[i] = x.c.memory[i];
    double *c = x.wanted + (x.c.at - x.c.memory);
    for (int64_t j = 0; j < n; j++)
        for (int64_t l = 0; l < k; l++)
            for (int64_t i = 0; i < m; i++)
                c[i + j * x.c.leading] += x.a.at[i + l * x.a.leading] * x.b.at[l + j * x.b.leading];
    return x;
}

static inline void expect_product_and_free(struct operands x)
{
    for (int64_t i = 0; i < x.c.total; i++)
        EXPECT(x.c.memory[i] == x.wanted[i] || (isnan(x.c.memory[i]) && isnan(x.wanted[i])));
    free(x.a.memory);
    free(x.b.memory);
    free(x.c.memory);
    free(x.wanted);
}

#endif
