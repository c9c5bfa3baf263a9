/* A call for mpm or mpm3d, as a task. */
#ifndef PARLAB_MPM_REQUEST_H
#define PARLAB_MPM_REQUEST_H

#include "core/task.h"
#include "parlab.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The arguments, as the caller gave them. */
struct mpm_call {
    const struct variant *variant;
    int dims;
    float *particles;
    int64_t count;
    const parlab_mpm_model *model;
    int64_t steps;
    parlab_mpm_stop *stop;
    const parlab_options *options;
};

/* Checks the call, and fills in a one-worker task that has no particles yet. */
parlab_status pl_mpm_task(struct task *task, const struct mpm_call *call, int default_threads);
/* Gives it the shapes of the caller's particles, which are those from `first` on, out of `all`. */
void pl_mpm_declare(struct task *task, const struct mpm_call *call, int64_t first, int64_t all);

#ifdef __cplusplus
}
#endif
#endif
