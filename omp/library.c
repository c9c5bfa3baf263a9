/* parlab.h: the tuned variants, on the caller's arrays. */
#include "core/library.h"
#include "core/memory.h"
#include "core/threads.h"
#include "problems/stencil.h"

extern VARIANT(omp, diffusion, tuned);
extern VARIANT(omp, jacobi, tuned);

static parlab_status run_stencil(struct stencil_call call)
{
    struct task task;
    const parlab_status status = pl_stencil_task(&task, &call, omp_get_max_threads());
    if (status || !task.steps || !box_volume(own_interior(&task)))
        return status;

    const struct array field = task.array[NOW];
    void *second = task.array[NEXT].data = pl_allocate(array_bytes(&field), 1);
    task.scratch = pl_allocate(scratch_bytes(call.variant, &task), 2);
    const bool granted = second && task.scratch;
    if (granted) {
        pl_array_copy(&task.array[NEXT], &field, field.own, task.threads);
        call.variant->run(&task);
        if (task.array[NOW].data != field.data)
            pl_array_copy(&field, &task.array[NOW], field.own, task.threads);
    }
    pl_release(second);
    pl_release(task.scratch);
    return granted ? PARLAB_OK : PARLAB_NO_MEMORY;
}

parlab_status parlab_diffusion(float *field, int64_t nx, int64_t ny, int64_t steps,
                               const parlab_options *options)
{
    return run_stencil(
        (struct stencil_call){&pl_omp_diffusion_tuned, field, 2, {nx, ny, 1}, steps, {0}, options});
}

parlab_status parlab_jacobi(float *field, int64_t nx, int64_t ny, int64_t nz, float weight,
                            int64_t steps, const parlab_options *options)
{
    return run_stencil((struct stencil_call){
        &pl_omp_jacobi_tuned, field, 3, {nx, ny, nz}, steps, {weight}, options});
}
