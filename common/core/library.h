/* What the three libraries share: turning a caller's arguments into a task. */
#ifndef PARLAB_LIBRARY_H
#define PARLAB_LIBRARY_H

#include "core/task.h"
#include "parlab.h"

/* Checks the arguments, and fills in a one-worker task whose NOW is `field`. Sizes may be 0. */
parlab_status pl_stencil_task(struct task *task, const struct variant *variant, float *field,
                              int dims, const int64_t size[AXES], int64_t steps);
parlab_status pl_apply_options(struct task *task, const parlab_options *options,
                               int default_threads);

#endif
