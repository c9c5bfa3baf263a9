#include "library/host/mpm_call.h"

#include <string.h>

#include "core/memory.h"
#include "problems/mpm/faults.h"

parlab_status pl_mpm_load(struct task *task, const struct mpm_call *call, int64_t first,
                          int64_t all)
{
    pl_mpm_declare(task, call, first, all);
    struct array *particles = &task->array[PARTICLES], *ids = &task->array[IDS];
    particles->data = pl_allocate(array_bytes(particles), 0);
    ids->data = pl_allocate(array_bytes(ids), 0);
    if (!particles->data || !ids->data)
        return PARLAB_NO_MEMORY;
    struct array callers = *particles;
    callers.data = call->particles;
    pl_array_copy(particles, &callers, callers.own, task->threads);
    for (int64_t i = 0; i < call->count; i++)
        ids_of(task)[i] = first + i;
    return PARLAB_OK;
}

static bool note(const struct task *task, const struct mpm_call *call, struct mpm_fault fault)
{
    if (call->stop)
        *call->stop =
            (parlab_mpm_stop){task->steps_done, fault.what ? fault.particle : -1, fault.what};
    return fault.what;
}

parlab_status pl_mpm_accept(const struct team *team, struct task *task, const struct mpm_call *call)
{
    const struct mpm_fault fault =
        (call->dims == 2 ? pl_mpm_fault_of_input : pl_mpm3d_fault_of_input)(
            team, task, &task->array[PARTICLES], task->threads);
    return note(task, call, fault) ? PARLAB_INVALID_ARGUMENT : PARLAB_OK;
}

parlab_status pl_mpm_return(const struct team *team, const struct task *task,
                            const struct mpm_call *call, int64_t first)
{
    struct array callers = task->array[PARTICLES];
    const size_t bytes = pl_item_bytes(&callers);
    callers.data = call->particles;
#pragma omp parallel for num_threads(task->threads) if (call->count > CHUNK_CELLS)
    for (int64_t i = 0; i < call->count; i++)
        memcpy((char *)callers.data + (ids_of(task)[i] - first) * bytes,
               (char *)task->array[PARTICLES].data + i * bytes, bytes);
    const struct mpm_fault fault =
        (call->dims == 2 ? pl_mpm_fault_of_result : pl_mpm3d_fault_of_result)(team, task, &callers,
                                                                              task->threads);
    return note(task, call, fault) ? PARLAB_STOPPED : PARLAB_OK;
}
