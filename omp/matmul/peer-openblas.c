/* OpenBLAS's dgemm. It starts threads and maps memory as it loads, which would disturb every other
 * variant, so it is loaded only when this one is chosen. */
#include <cblas.h>
#include <dlfcn.h>
#include <limits.h>

#include "problems/matmul/matmul.h"

#define OPENBLAS(function) ((__typeof__(function) *)dlsym(library, #function))

static void *library;

static const char *refuse(const struct task *task)
{
    const struct product p = product_of(task);
    if (max64(p.m, max64(p.n, p.k)) > INT_MAX)
        return "its sizes are ints";
    return library || (library = dlopen("libopenblas.so.0", RTLD_NOW)) ? NULL : dlerror();
}

static void run(struct task *task)
{
    const struct product p = product_of(task);
    OPENBLAS(openblas_set_num_threads)(task->threads);
    __typeof__(cblas_dgemm) *dgemm = OPENBLAS(cblas_dgemm);
    dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, (int)p.m, (int)p.n, (int)p.k, 1, p.a,
          (int)p.lda, p.b, (int)p.ldb, 1, p.c, (int)p.ldc);
}

/* It names the kernel that was chosen for this CPU. */
static const char *version(void)
{
    return OPENBLAS(openblas_get_config)();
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
