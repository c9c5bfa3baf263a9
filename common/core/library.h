/* What the three libraries share: turning a caller's arguments into a task. */
#ifndef PARLAB_LIBRARY_H
#define PARLAB_LIBRARY_H

#include "core/task.h"
#include "parlab.h"

/* A stencil call's arguments, as the caller gave them. */
struct stencil_call {
    const struct variant *variant;
    float *field;
    int dims;
    int64_t size[AXES]; /* may be 0 */
    int64_t steps;
    double parameter[MAX_PARAMETERS];
    const parlab_options *options;
};

/* Checks the call, and fills in a one-worker task whose NOW is the field. */
parlab_status pl_stencil_task(struct task *task, const struct stencil_call *call,
                              int default_threads);

#endif
