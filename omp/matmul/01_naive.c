/* Three loops, with the outer one shared between the threads.
 *
 * Each thread has its own columns or rows of C, so no two write the same element. The order of the
 * loops decides the speed: with i innermost, A and C are read with unit stride; with j innermost,
 * every access to B and C is to another cache line. Compare them with --set order=jli,jil,ijl,ilj.
 * What limits it: every column of C reads the whole of A, from memory if A is larger than the
 * cache. */
#include "problems/matmul/matmul.h"

enum { JLI, JIL, IJL, ILJ };
static const char *const orders[] = {"jli", "jil", "ijl", "ilj"};

static inline void add_term(const struct product *p, int64_t i, int64_t j, int64_t l)
{
    p->c[i + j * p->ldc] += p->a[i + l * p->lda] * p->b[l + j * p->ldb];
}

static void run(struct task *task)
{
    const struct product p = product_of(task);
    const int order = task->knob[0];
    const int64_t outer_end = order == JLI || order == JIL ? p.n : p.m;
#pragma omp parallel for firstprivate(p)
    for (int64_t outer = 0; outer < outer_end; outer++)
        if (order == JLI)
            for (int64_t l = 0; l < p.k; l++)
                for (int64_t i = 0; i < p.m; i++)
                    add_term(&p, i, outer, l);
        else if (order == JIL)
            for (int64_t i = 0; i < p.m; i++)
                for (int64_t l = 0; l < p.k; l++)
                    add_term(&p, i, outer, l);
        else if (order == IJL)
            for (int64_t j = 0; j < p.n; j++)
                for (int64_t l = 0; l < p.k; l++)
                    add_term(&p, outer, j, l);
        else
            for (int64_t l = 0; l < p.k; l++)
                for (int64_t j = 0; j < p.n; j++)
                    add_term(&p, outer, j, l);
}

VARIANT(omp, matmul, naive) = {
    .name = "naive",
    .idea = "the three loops, with the outer one shared between threads",
    .run = run,
    .threaded = true,
    .knobs = {{"order", JLI, JLI, ILJ, "of the loops, outermost first", orders}},
};
