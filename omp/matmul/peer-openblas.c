/* OpenBLAS's dgemm. Its version names the kernel that it has chosen for this CPU. */
#include <cblas.h>
#include <limits.h>

#include "problems/matmul/matmul.h"

static void run(struct task *task)
{
    const struct product p = product_of(task);
    openblas_set_num_threads(task->threads);
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, (int)p.m, (int)p.n, (int)p.k, 1, p.a,
                (int)p.lda, p.b, (int)p.ldb, 1, p.c, (int)p.ldc);
}

static const char *refuse(const struct task *task)
{
    const struct product p = product_of(task);
    return max64(p.m, max64(p.n, p.k)) > INT_MAX ? "its sizes are ints" : NULL;
}

static const char *version(void)
{
    return openblas_get_config();
}

VARIANT(omp, matmul, peer_openblas) = {
    .name = "peer-openblas",
    .idea = "OpenBLAS's dgemm",
    .run = run,
    .threaded = true,
    .first_touch = true,
    .refuse = refuse,
    .version = version,
};
