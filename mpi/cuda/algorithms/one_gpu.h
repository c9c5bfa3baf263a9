/* Running the rungs of cuda/ on a part of a rank's share. They have every kernel that is needed. */
#ifndef PARLAB_ONE_GPU_H
#define PARLAB_ONE_GPU_H

#include "cuda/gpus.h"
#include "problems/matmul/matmul.h"
#include "problems/stencil.h"

extern VARIANT(cuda, diffusion, naive);
extern VARIANT(cuda, diffusion, tuned);
extern VARIANT(cuda, jacobi, streaming);
extern VARIANT(cuda, jacobi, tuned);
extern VARIANT(cuda, matmul, naive);
extern VARIANT(cuda, matmul, tuned);

/* Queues steps of those layers, as a grid of their own. Returns whether the result will be in NEXT,
 * as it is after one step. */
static inline bool queue_steps(const struct variant *rung, const struct task *task,
                               struct box layers, int64_t steps, cudaStream_t stream)
{
    struct task part = {.steps = steps, .stream = stream};
    task_defaults(&part, rung);
    memcpy(part.parameter, task->parameter, sizeof part.parameter);
    for (int i = NOW; i <= NEXT; i++)
        part.array[i] = as_whole_grid(&task->array[i], layers);
    memcpy(part.size, part.array[NOW].shape, sizeof part.size);
    rung->run(&part);
    return part.array[NEXT].data == array_corner(&task->array[NOW], layers);
}

/* One GPU's task for a product. The rows that a leading dimension adds count as held. */
static inline struct task task_for_product(const struct variant *rung, struct product p)
{
    struct task part = {{p.m, p.n, p.k}};
    task_defaults(&part, rung);
    matmul_declare(&part);
    const double *data[MATRICES] = {p.a, p.b, p.c};
    const int64_t leading[MATRICES] = {p.lda, p.ldb, p.ldc};
    for (int i = 0; i < MATRICES; i++) {
        part.array[i].data = (void *)data[i];
        part.array[i].held.hi[X] = leading[i];
    }
    return part;
}

static inline void queue_product(const struct variant *rung, struct product p, void *scratch,
                                 cudaStream_t stream)
{
    struct task part = task_for_product(rung, p);
    part.scratch = scratch;
    part.stream = stream;
    if (has_terms(&part))
        rung->run(&part);
}

#endif
