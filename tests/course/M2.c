/* A learner's right answer to M2: each rank in turn broadcasts its columns of A. */
#include <string.h>

#include "matmul/shares.h"

static void run(struct task *task)
{
    const struct product p = product_of(task);
    double *panel = task->scratch;
    for (int owner = 0; owner < task->ranks; owner++) {
        const struct box columns = block_of_rank(task, MATRIX_A, owner);
        const int count = (int)box_volume(columns);
        if (owner == task->rank && count > 0)
            memcpy(panel, p.a, count * sizeof(double));
        MPI_Bcast(panel, count, MPI_DOUBLE, owner, task_comm(task));
        for (int64_t j = 0; j < p.n; j++)
            for (int64_t l = columns.lo[Y]; l < columns.hi[Y]; l++)
                for (int64_t i = 0; i < p.m; i++)
                    p.c[i + j * p.ldc] += panel[i + (l - columns.lo[Y]) * p.m] * p.b[l + j * p.ldb];
    }
}

static size_t scratch(const struct task *task)
{
    return box_volume(block_of_rank(task, MATRIX_A, 0)) * sizeof(double);
}

VARIANT(mpi, matmul, student) = {
    .name = "student",
    .idea = "your own: edit mpi/matmul/student.c",
    .run = run,
    .threaded = true,
    .share = share_columns,
    .scratch = scratch,
};
