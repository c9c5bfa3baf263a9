/* parlab.h: the tuned variants, on the caller's arrays. */
#include "core/library.h"
#include "core/memory.h"
#include "core/threads.h"
#include "problems/stencil.h"

extern VARIANT(omp, diffusion, tuned);

static parlab_status run_stencil(const struct variant *variant, struct task *task,
                                 const parlab_options *options)
{
    const parlab_status status = pl_apply_options(task, options, omp_get_max_threads());
    if (status || !task->steps || !box_volume(own_interior(task)))
        return status;

    const struct array field = task->array[NOW];
    void *second = task->array[NEXT].data = pl_allocate(array_bytes(&field), 1);
    task->scratch = pl_allocate(scratch_bytes(variant, task), 2);
    const bool granted = second && task->scratch;
    if (granted) {
        pl_array_copy(&task->array[NEXT], &field, field.own, task->threads);
        variant->run(task);
        if (task->array[NOW].data != field.data)
            pl_array_copy(&field, &task->array[NOW], field.own, task->threads);
    }
    pl_release(second);
    pl_release(task->scratch);
    return granted ? PARLAB_OK : PARLAB_NO_MEMORY;
}

parlab_status parlab_diffusion(float *field, int64_t nx, int64_t ny, int64_t steps,
                               const parlab_options *options)
{
    const struct variant *tuned = &pl_omp_diffusion_tuned;
    struct task task;
    const parlab_status status =
        pl_stencil_task(&task, tuned, field, 2, (const int64_t[]){nx, ny, 1}, steps);
    return status ? status : run_stencil(tuned, &task, options);
}
