#include "library/mpm_request.h"

#include "library/options.h"
#include "problems/mpm/faults.h"

parlab_status pl_mpm_task(struct task *task, const struct mpm_call *call, int default_threads)
{
    const parlab_mpm_model *m = call->model;
    if (call->stop)
        *call->stop = (parlab_mpm_stop){0, -1, NULL};
    if (!m || call->count < 0 || call->count >= MPM_MOST_PARTICLES || call->steps < 0 ||
        (call->count && !call->particles))
        return PARLAB_INVALID_ARGUMENT;
    *task =
        (struct task){{1, 1, 1},
                      call->steps,
                      .parameter = {m->cell, m->young, m->poisson, m->gravity, m->dt, m->walls}};
    task_defaults(task, call->variant);
    for (int a = 0; a < call->dims; a++)
        if ((task->size[a] = m->cells[a]) < 1 || m->cells[a] > MPM_MOST_CELLS)
            return PARLAB_INVALID_ARGUMENT;
    static const struct pl_parameter limits[] = MPM_PARAMETERS;
    for (int i = 0; i <= WALLS; i++)
        if (!(task->parameter[i] >= limits[i].min && task->parameter[i] <= limits[i].max))
            return PARLAB_INVALID_ARGUMENT;
    struct settings settings = {0};
    const parlab_status status = pl_read_options(call->options, default_threads, &settings);
    task->threads = settings.threads;
    task->isa = settings.isa;
    return status;
}

void pl_mpm_declare(struct task *task, const struct mpm_call *call, int64_t first, int64_t all)
{
    static const struct pl_field items = {.sharing = PL_ITEMS};
    struct array *particles = &task->array[PARTICLES], *ids = &task->array[IDS];
    *particles = array_whole(FLOAT32, 2, (const int64_t[AXES]){mpm_columns(call->dims), all, 1});
    *ids = array_whole(sizeof(int64_t), 1, (const int64_t[AXES]){all, 1, 1});
    for (struct array *a = particles; a <= ids; a++) {
        a->field = &items;
        a->own.lo[a->dims - 1] = first, a->own.hi[a->dims - 1] = first + call->count;
        a->held = a->own;
    }
    task->state[PL_MPM_PARTICLES].integer = all;
}
