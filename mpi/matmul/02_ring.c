/* A split too, with its panels passed round a ring.
 *
 * What changed: a rank has only some columns of A. They meet the same rows of B, and give part of
 * the sum for every element of the rank's C. It then passes them to the rank before it, and gets
 * the next rank's. Memory per rank now falls in step with the number of ranks.
 * What limits it: the whole of A still passes through every rank, however many there are, and
 * nothing is computed meanwhile. */
#include "matmul/shares.h"

/* Rank 0's panel is never narrower than another's. */
static int64_t panel_elements(const struct task *task)
{
    return box_volume(block_of_rank(task, MATRIX_A, 0));
}

static void run(struct task *task)
{
    const int p = task->ranks, before = (task->rank + p - 1) % p, after = (task->rank + 1) % p;
    struct product part = product_of(task);
    const double *b = part.b;
    for (int turn = 0;; turn++) {
        const struct box panel = block_of_rank(task, MATRIX_A, (task->rank + turn) % p);
        part.k = box_extent(panel, Y);
        part.b = b + (part.n ? panel.lo[Y] : 0);
        multiply(part);
        if (turn == p - 1)
            return;

        double *next = (double *)task->scratch + turn % 2 * panel_elements(task);
        MPI_Datatype out = pl_doubles_type(box_volume(panel));
        MPI_Datatype in =
            pl_doubles_type(box_volume(block_of_rank(task, MATRIX_A, (after + turn) % p)));
        MPI_Sendrecv(part.a, 1, out, before, 0, next, 1, in, after, 0, task_comm(task),
                     MPI_STATUS_IGNORE);
        MPI_Type_free(&out);
        MPI_Type_free(&in);
        part.a = next;
    }
}

static size_t scratch(const struct task *task)
{
    return min64(2, task->ranks - 1) * panel_elements(task) * sizeof(double);
}

VARIANT(mpi, matmul, ring) = {
    .name = "ring",
    .idea = "A is split too, and its panels are passed round a ring of ranks",
    .run = run,
    .share = share_columns,
    .scratch = scratch,
};
