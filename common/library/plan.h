/* What the libraries share. A plan is a tuned variant, its task and its workspace:
 *
 *     open  ->  the platform adapts the task  ->  measure  ->  place  ->  execute ...  ->  destroy
 *
 * A one-shot call such as parlab_sort() takes the same steps. Only its workspace outlives it. */
#ifndef PARLAB_LIBRARY_PLAN_H
#define PARLAB_LIBRARY_PLAN_H

#include "library/request.h"

/* What an execution is given. */
struct operands {
    enum operation operation;
    const void *array[3]; /* the field; the keys; or A, B and C */
    int64_t leading[3];   /* of matrices */
    parlab_convergence *convergence;
};

/* What differs between the libraries. Copies and runs on a GPU are only queued. */
struct platform {
    const struct variant *tuned[OPERATIONS];
    /* Calls pl_accept_operands(), and runs the operation unless the plan is idle. */
    parlab_status (*execute)(parlab_plan *plan, const struct operands *operands);
    parlab_status (*allocate)(void **memory, size_t bytes);
    void (*release)(void *memory);

    /* For the stencils. The change is the last step's, on all ranks; it is never NaN. */
    void (*copy)(const struct task *task, const struct array *to, const struct array *from,
                 struct box box);
    float (*largest_change)(parlab_plan *plan);

    /* The rest is optional. */
    void (*placed)(parlab_plan *plan); /* the task has a new workspace */
    void (*close)(parlab_plan *plan);  /* before the plan is freed */
    /* Takes two or more steps, where NOW is not the caller's field, without copying that whole. */
    void (*step_in_place)(parlab_plan *plan, const struct array *field);
};

/* A library may put this at the start of a larger struct. */
struct parlab_plan {
    struct task task;
    const struct platform *platform;
    const struct variant *variant;
    struct request request;
    struct settings settings;
    bool idle; /* executing it changes nothing, so it needs no workspace */

    size_t bytes; /* of workspace */
    bool placed;  /* the task points into one */
    void *memory; /* the plan's own, if it has any */
    size_t capacity;
    void *callers_memory; /* from parlab_set_workspace() */
};

/* Checks the request, and makes it a one-worker task. A plan that was used before keeps its memory,
 * and a new one must be zeroed. */
parlab_status pl_open_plan(parlab_plan *plan, const struct platform *platform,
                           const struct request *request, struct settings settings);
/* Once the task is final: sets `idle` and `bytes`. */
parlab_status pl_measure_plan(parlab_plan *plan);
/* Divides a workspace of that many bytes among the task's pieces. */
void pl_place_plan(parlab_plan *plan, void *workspace);
/* Places the plan in its own memory, which grows if it must. */
parlab_status pl_reserve_workspace(parlab_plan *plan);
/* The last step of creating a plan: gives it to the caller, or destroys it and gives NULL. */
parlab_status pl_hand_over(parlab_plan *plan, parlab_status status, parlab_plan **callers);

/* Whether the operands suit the plan's task. */
parlab_status pl_check_operands(const parlab_plan *plan, const struct operands *operands);
/* The same, and whether the plan has its workspace. */
parlab_status pl_accept_operands(const parlab_plan *plan, const struct operands *operands);

/* stencil.c: all the steps, or those that the tolerance asks for. An idle plan may call it too. */
void pl_run_stencil(parlab_plan *plan, const struct operands *operands);
/* Some of them, on the task's grids as they are. */
void pl_take_steps(parlab_plan *plan, int64_t steps);

static inline struct operands gemm_operands(const double *a, int64_t lda, const double *b,
                                            int64_t ldb, double *c, int64_t ldc)
{
    return (struct operands){GEMM, {a, b, c}, {lda, ldb, ldc}};
}

/* Of whole matrices. */
static inline struct product product_in(const parlab_plan *plan, const struct operands *x)
{
    const int64_t *size = plan->request.size;
    return (struct product){
        size[SIZE_M],         size[SIZE_N],         size[SIZE_K],
        x->array[MATRIX_A],   x->array[MATRIX_B],   (double *)x->array[MATRIX_C],
        x->leading[MATRIX_A], x->leading[MATRIX_B], x->leading[MATRIX_C]};
}

#endif
