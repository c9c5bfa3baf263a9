/* What --tolerance tests, wherever the grids are. */
#include <math.h>

#include "problems/stencil/change.h"
#include "problems/stencil/parts.h"

#pragma weak pl_largest_change_on_gpu

int pl_stencil_last_change(const struct instance *instance, double *change)
{
    const struct task *task = &instance->task;
    const struct array *grid = task->array;
    float largest = 0;
    const char *fault = NULL;
    int status = DONE;
    if (task->rank < task->ranks && task->steps_done == 0)
        status = fail(
            FAILED,
            "--tolerance compares NOW with NEXT, so %s must call swap_grids() instead of copying",
            instance->variant->name);
    else if (!grid->host)
        largest = pl_largest_change(grid, task->threads);
    else if ((fault = pl_largest_change_on_gpu(grid, &largest)))
        status = fail(FAILED, "comparing on the GPU failed: %s", fault);
    *change = team_max(instance->team, isnan(largest) ? INFINITY : largest);
    return pl_team_agree(instance->team, status);
}
