/* A copy of A on every rank; B and C split by columns.
 *
 * A column of C needs its own column of B, and the whole of A. So once rank 0 has broadcast A, the
 * ranks have nothing more to say to each other.
 * What limits it: memory. More ranks never make room for a larger A, and a node holds it once for
 * each of its ranks. */
#include "matmul/shares.h"

static void run(struct task *task)
{
    const struct product p = product_of(task);
    MPI_Datatype whole = pl_doubles_type(task->size[SIZE_M] * p.k);
    MPI_Bcast(task->array[MATRIX_A].data, 1, whole, 0, task_comm(task));
    MPI_Type_free(&whole);
    multiply(p);
}

VARIANT(mpi, matmul, naive) = {
    .name = "naive",
    .idea = "every rank has all of A, and some columns of B and C",
    .run = run,
    .share = share_with_all_of_a,
};
