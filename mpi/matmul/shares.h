/* Ways to share the three matrices among ranks. */
#ifndef PARLAB_MATMUL_SHARES_H
#define PARLAB_MATMUL_SHARES_H

#include "problems/matmul/matmul.h"
#include "ranks.h"

/* The block of a matrix that a rank has, on the task's grid of ranks. It may be empty. */
static inline struct box block_of_rank(const struct task *task, int matrix, int rank)
{
    const struct box whole = box_whole(task->array[matrix].shape);
    const struct box rows = box_cut(whole, X, task->cuts[X], rank % task->cuts[X]);
    return box_cut(rows, Y, task->cuts[Y], rank / task->cuts[X]);
}

static inline void share_on_grid(struct task *task, int grid_rows)
{
    task->cuts[X] = grid_rows;
    task->cuts[Y] = task->ranks / grid_rows;
    for (int i = 0; i < MATRICES; i++)
        task->array[i].own = task->array[i].held = block_of_rank(task, i, task->rank);
}

/* Each rank has some columns of every matrix. */
static inline void share_columns(struct task *task)
{
    share_on_grid(task, 1);
}

/* Likewise, but each has room for the whole of A, which starts on rank 0. */
static inline void share_with_all_of_a(struct task *task)
{
    share_columns(task);
    struct array *a = &task->array[MATRIX_A];
    a->held = box_whole(a->shape);
    a->own = task->rank == 0 ? a->held : (struct box){0};
}

#endif
