#include "core/library.h"

#include <string.h>

#include "problems/stencil.h"

const char *parlab_status_text(parlab_status status)
{
    static const char *const texts[] = {
        [PARLAB_OK] = "success",
        [PARLAB_INVALID_ARGUMENT] = "invalid argument",
        [PARLAB_NO_MEMORY] = "out of memory",
        [PARLAB_UNAVAILABLE] = "the backend or instruction set is not available",
        [PARLAB_BACKEND_ERROR] = "MPI or CUDA reported an error",
    };
    return (size_t)status < sizeof texts / sizeof *texts ? texts[status] : "unknown status";
}

parlab_status pl_stencil_task(struct task *task, const struct variant *variant, float *field,
                              int dims, const int64_t size[AXES], int64_t steps)
{
    *task = (struct task){.size = {size[X], size[Y], size[Z]}, .steps = steps};
    task_defaults(task, variant);
    ptrdiff_t bytes = sizeof *field;
    for (int axis = 0; axis < AXES; axis++)
        if (size[axis] < 0 || __builtin_mul_overflow(bytes, size[axis], &bytes))
            return PARLAB_INVALID_ARGUMENT;
    if (steps < 0 || steps > INT64_MAX / 2 || (bytes && !field))
        return PARLAB_INVALID_ARGUMENT;
    stencil_declare(task, dims);
    task->array[NOW].data = field;
    return PARLAB_OK;
}

parlab_status pl_apply_options(struct task *task, const parlab_options *options,
                               int default_threads)
{
    parlab_options known = PARLAB_OPTIONS_INIT;
    if (options) {
        if (options->size < offsetof(parlab_options, threads) + sizeof options->threads)
            return PARLAB_INVALID_ARGUMENT;
        /* A newer caller is welcome, unless it asks for something that we would ignore. */
        for (size_t i = sizeof known; i < options->size; i++)
            if (((const char *)options)[i])
                return PARLAB_INVALID_ARGUMENT;
        memcpy(&known, options, options->size < sizeof known ? options->size : sizeof known);
    }
    if (known.threads < 0 || known.threads > MAX_THREADS)
        return PARLAB_INVALID_ARGUMENT;
    task->threads = known.threads ? (int)known.threads : default_threads;
    return pl_isa_choose(&task->isa) ? PARLAB_OK : PARLAB_UNAVAILABLE;
}
