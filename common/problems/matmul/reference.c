/* The definition of the right answer. matmul.h has the loop, since the MPI rungs use it too. */
#include "problems/matmul/matmul.h"

static void run(struct task *task)
{
    multiply(product_of(task));
}

VARIANT(seq, matmul, reference) = {
    .name = "reference",
    .idea = "the sequential loop that defines the right answer",
    .run = run,
    .exact = true,
};
