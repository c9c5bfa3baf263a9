#include "core/library.h"

#include <math.h>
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

static parlab_status apply_options(struct task *task, const parlab_options *options,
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

parlab_status pl_stencil_task(struct task *task, const struct stencil_call *call,
                              int default_threads)
{
    *task = (struct task){.steps = call->steps};
    task_defaults(task, call->variant);
    ptrdiff_t bytes = sizeof(float);
    for (int axis = 0; axis < AXES; axis++)
        if ((task->size[axis] = call->size[axis]) < 0 ||
            __builtin_mul_overflow(bytes, call->size[axis], &bytes))
            return PARLAB_INVALID_ARGUMENT;
    for (int i = 0; i < MAX_PARAMETERS; i++)
        if (!isfinite(task->parameter[i] = call->parameter[i]))
            return PARLAB_INVALID_ARGUMENT;
    if (call->steps < 0 || call->steps > INT64_MAX / 2 || (bytes && !call->field))
        return PARLAB_INVALID_ARGUMENT;
    stencil_declare(task, call->dims);
    task->array[NOW].data = call->field;
    return apply_options(task, call->options, default_threads);
}
