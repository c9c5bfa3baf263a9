/* The tuned matmul, on one process's threads. omp/matmul/03_tuned.c has the picture. */
#ifndef PARLAB_GEMM_H
#define PARLAB_GEMM_H

#include "core/memory.h"
#include "problems/matmul/matmul.h"

enum { KNOB_TERMS, KNOB_ROWS, KNOB_COLUMNS };
/* clang-format off */
#define GEMM_KNOBS                                                                                 \
    {{"kc", 384, 1, 4096, "most terms of the sum in a packed panel"},                              \
     {"mc", 192, 1, 4096, "most rows of A in a packed block"},                                     \
     {"nc", 4096, 1, 65536, "most columns of B in a packed panel"}}
/* clang-format on */

struct gemm {
    enum isa isa;
    const struct gemm_kernels *kernels;
    int threads;
    int64_t rows, columns, terms; /* mc, nc and kc */
    int64_t block_size;           /* in elements */
    double *blocks;               /* of A: one for each thread */
    double *panel[2];             /* of B: one is packed while the last threads finish the other */
    int64_t *claimed[2];          /* strips of the panel, for each block of rows */
    double *partial_sums;         /* a C for each slice of a long sum */

    /* Optional: the calling thread calls this about once a millisecond. */
    void (*poll)(void *context);
    void *context;
};

/* Plans for products up to this size, in any form, and takes its memory from the arena. A result's
 * bits depend on neither the threads nor `largest`. */
struct gemm pl_gemm_plan(const struct task *task, struct product largest, struct arena *arena);

/* The sizes are those of op(A) op(B), and the leading dimensions those of the stored matrices. C is
 * not read if beta is 0, nor are A and B if alpha is. It sets its own floating-point mode. */
void pl_gemm_general(const struct gemm *plan, struct product product, struct gemm_form form);

/* C += A B. */
static inline void pl_gemm(const struct gemm *plan, struct product product)
{
    pl_gemm_general(plan, product, (struct gemm_form){1, 1, false, false});
}

#endif
