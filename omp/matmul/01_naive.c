/* Three loops, with the outer one shared between the threads.
 *
 * Each thread has its own columns or rows of C, so no two write the same element. The order of the
 * loops decides the speed: with i innermost, A and C are read with unit stride; with j innermost,
 * every access to B and C is to another cache line. Compare them with --set order=jli,jil,ijl,ilj.
 * What limits it: every column of C reads the whole of A, from memory if A is larger than the
 * cache. */
#include "problems/matmul/matmul.h"

enum { JLI, JIL, IJL, ILJ };

#define LOOPS(outer, outer_end, inner, inner_end)                                                  \
    for (int64_t outer = 0; (outer) < (outer_end); (outer)++)                                      \
        for (int64_t inner = 0; (inner) < (inner_end); (inner)++)                                  \
    p.c[i + j * p.ldc] += p.a[i + l * p.lda] * p.b[l + j * p.ldb]

static void run(struct task *task)
{
    const struct product p = product_of(task);
    const int order = task->knob[0];
    if (order == JLI || order == JIL) {
#pragma omp parallel for
        for (int64_t j = 0; j < p.n; j++)
            if (order == JLI)
                LOOPS(l, p.k, i, p.m);
            else
                LOOPS(i, p.m, l, p.k);
    } else {
#pragma omp parallel for
        for (int64_t i = 0; i < p.m; i++)
            if (order == IJL)
                LOOPS(j, p.n, l, p.k);
            else
                LOOPS(l, p.k, j, p.n);
    }
}

static const char *const orders[] = {"jli", "jil", "ijl", "ilj"};

VARIANT(omp, matmul, naive) = {
    .name = "naive",
    .idea = "the three loops, with the outer one shared between threads",
    .run = run,
    .threaded = true,
    .knobs = {{"order", JLI, JLI, ILJ, "of the loops, outermost first", orders}},
};
