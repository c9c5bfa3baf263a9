/* SUMMA's messages: panels of A and B, broadcast along a grid of ranks, in main memory.
 * mpi/matmul/03_tuned.c explains the method. */
#ifndef PARLAB_SUMMA_H
#define PARLAB_SUMMA_H

#include "core/memory.h"
#include "problems/matmul/matmul.h"
#include "ranks.h"

/* Terms `first` to `end - 1` of the sum, on their way or arrived. */
struct panels {
    int64_t first, end;
    double *of[2]; /* A and B, densely packed */
    MPI_Request requests[2];
};

struct summa {
    const struct task *task;
    struct product largest; /* the sizes that no part exceeds */
    struct panels panels[2];
    int travelling;   /* which of the two sets */
    MPI_Comm line[2]; /* the ranks that need the same panel of A, and of B */
    int owner[2];     /* of the latest panels, within those lines */
};

/* A block of each matrix, on the grid on which a rank receives least. */
void pl_share_for_summa(struct task *task);

/* A single rank has no panels, and must not start. */
struct summa pl_summa_plan(const struct task *task, int most_terms, struct arena *arena);
void pl_summa_start(struct summa *summa);
/* Waits for the next part of the rank's product, and sends off the one after it. The panels last
 * until the next call. Call it until it returns false. */
bool pl_summa_next(struct summa *summa, struct product *part);
/* Most MPIs move a message only while they are being called. */
void pl_summa_keep_moving(void *summa);

#endif
