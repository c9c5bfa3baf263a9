/* The C library's sort, which calls a function for every comparison. */
#include <stdlib.h>

#include "problems/sort/sort.h"

#ifdef __GLIBC__
#include <gnu/libc-version.h>
#define LIBC_VERSION gnu_get_libc_version
#else
#define LIBC_VERSION NULL
#endif

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void run(struct task *task)
{
    qsort(keys_of(task), key_count(task), sizeof(double), compare);
}

VARIANT(omp, sort, peer_qsort) = {
    .name = "peer-qsort",
    .idea = "the C library's qsort, on one thread",
    .run = run,
    .exact = true,
    .version = LIBC_VERSION,
};
