/* The library's own small kernel. It is queued on the task's stream, and an error waits for
 * cudaGetLastError(). */
#ifndef PARLAB_CUDA_COPIES_H
#define PARLAB_CUDA_COPIES_H

#include "core/task.h"

#ifdef __cplusplus
extern "C" {
#endif
/* Between two whole grids of floats. */
void pl_queue_box_copy(const struct task *task, const struct array *to, const struct array *from,
                       struct box box);
#ifdef __cplusplus
}
#endif

#endif
