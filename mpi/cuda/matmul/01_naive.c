/* mpi/matmul/01_naive.c on GPUs: a copy of A on each, with B and C split by columns.
 *
 * A does not change, so rank 0 still has it in main memory, and broadcasts it from there. Each rank
 * then multiplies with cuda/matmul/02_naive.cu.
 * What limits it: that kernel. And every GPU needs room for all of A, and is idle until it arrives.
 */
#include "cuda/algorithms/one_gpu.h"
#include "matmul/shares.h"

static void run(struct task *task)
{
    const struct array *a = &task->array[MATRIX_A];
    MPI_Datatype whole = pl_doubles_type(box_volume(a->held));
    MPI_Bcast(a->host, 1, whole, 0, task_comm(task));
    MPI_Type_free(&whole);
    if (task->rank > 0)
        cudaMemcpyAsync(a->data, a->host, array_bytes(a), cudaMemcpyDefault, task->stream);
    queue_product(&pl_cuda_matmul_naive, product_of(task), NULL, task->stream);
}

VARIANT(mpi_cuda, matmul, naive) = {
    .name = "naive",
    .idea = "every GPU has all of A, and some columns of B and C",
    .run = run,
    .share = share_with_all_of_a,
};
