/* Placing a job's arrays: in main memory, and on the device if the backend has one. */
#include <math.h>
#include <string.h>

#include "core/memory.h"
#include "driver/job.h"
#include "driver/machine.h"
#include "driver/status.h"
#include "driver/team.h"

static double bytes_of_arrays(const struct task *task, bool spare)
{
    double bytes = 0;
    for (int i = 0; i < MAX_ARRAYS; i++)
        if (task->array[i].spare == spare)
            bytes += (double)array_bytes(&task->array[i]);
    return bytes;
}

/* What only the run needs, and the check can therefore reuse. */
static double working_bytes(const struct job *job)
{
    return bytes_of_arrays(&job->task, true) + (double)scratch_bytes(job->variant, &job->task);
}

double job_bytes(const struct job *job)
{
    return bytes_of_arrays(&job->task, false) + working_bytes(job);
}

static struct label job_label(const struct job *job)
{
    return label("%s at --size %s", job->variant->name,
                 size_label(job->task.size, job->problem->dims).text);
}

static int fits(const struct job *job, double needed, const char *where, struct allowance allowed)
{
    if (needed <= allowed.bytes)
        return DONE;
    return fail(BAD_INPUT, "%s is too large: it needs %s of memory%s, and %s is %s",
                job_label(job).text, bytes_label(needed).text, where, allowed.name,
                bytes_label(allowed.bytes).text);
}

/* Linux grants more memory than it has and kills the process later, so ask first. */
int job_admit(const struct job *job)
{
    const double check = job->check == CHECK_MODE_OFF ? 0 : job->problem->check_bytes(job);
    const double host =
        bytes_of_arrays(&job->task, false) + fmax(check, backend.device ? 0 : working_bytes(job));
    const double node = team.operations->reduce(host, REDUCE_SUM_ON_NODE);

    int status = DONE;
    if (backend.device)
        status = fits(job, job_bytes(job), " on the GPU",
                      (struct allowance){backend.device->free_bytes(), "what is free there"});
    const char *where = backend.simulator     ? " for all its simulated ranks"
                        : backend.distributed ? " on one node"
                                              : "";
    if (status == DONE)
        status = fits(job, node, where, machine()->node_memory);
    if (status == DONE)
        status = fits(job, backend.simulator ? node : host, " in one process",
                      machine()->process_memory);
    return agree(status);
}

/* All ones is a NaN, so whatever is read before it is written spoils the result. */
static void poison(void *memory, size_t bytes, int threads)
{
    enum { PIECE = 1 << 18 };
    const int64_t pieces = ceil_div((int64_t)bytes, PIECE);
    (void)threads;
#pragma omp parallel for schedule(static) num_threads(threads) if (pieces > 1)
    for (int64_t i = 0; i < pieces; i++)
        memset((char *)memory + i * PIECE, 0xff, min64(PIECE, (int64_t)bytes - i * PIECE));
}

static void *allocate(const struct job *job, size_t bytes, int colour)
{
    if (backend.device)
        return backend.device->allocate(bytes);
    void *memory = pl_allocate(bytes, colour);
    if (memory) /* a page is placed near the thread that first writes it */
        poison(memory, bytes, job->variant->first_touch ? job->task.threads : 1);
    return memory;
}

int job_allocate(struct job *job)
{
    struct task *task = &job->task;
    const size_t scratch = scratch_bytes(job->variant, task);
    bool granted = !job->variant->scratch || (task->scratch = allocate(job, scratch, MAX_ARRAYS));
    for (int i = 0; granted && i < MAX_ARRAYS && task->array[i].dims; i++) {
        struct array *array = &task->array[i];
        const bool staged = backend.device && !array->spare;
        array->data = allocate(job, array_bytes(array), i);
        array->host = staged ? pl_allocate(array_bytes(array), i) : NULL;
        granted = array->data && (array->host || !staged);
    }
    return agree(granted ? DONE
                         : fail(BAD_INPUT, "%s needs %s of memory, which could not be allocated",
                                job_label(job).text, bytes_label(job_bytes(job)).text));
}

static int load_array(const struct job *job, int index)
{
    const struct array host = array_on_host(job->task.array[index]);
    /* Halos start empty, so that a missing exchange cannot pass. */
    if (!box_contains(host.own, host.held))
        poison(host.data, array_bytes(&host), job->helpers);
    return job_load(job, index, &host, host.own);
}

static int place_array(const struct job *job, int index, struct timing *timing)
{
    const struct array *array = &job->task.array[index], *first = &job->task.array[0];
    double untimed = 0;
    if (backend.device)
        return backend.device->copy(array->data, array->spare ? first->data : array->host,
                                    array_bytes(array), array->spare ? &untimed : &timing->copy_in);
    if (array->spare)
        pl_array_copy(array, first, array->held, job->helpers);
    return DONE;
}

int job_fill(struct job *job, struct timing *timing)
{
    const struct array *arrays = job->task.array;
    int status = DONE;
    for (int i = 0; status == DONE && i < MAX_ARRAYS && arrays[i].dims; i++)
        status = arrays[i].spare ? DONE : load_array(job, i);
    if (!(status = agree(status)) && job->problem->arrange_input)
        status = job->problem->arrange_input(job);
    for (int i = 0; status == DONE && i < MAX_ARRAYS && arrays[i].dims; i++)
        status = place_array(job, i, timing);
    return agree(status);
}

int job_fetch(const struct job *job, struct timing *timing)
{
    const struct array *result = &job->task.array[job->problem->result];
    if (!backend.device)
        return DONE;
    return agree(
        backend.device->copy(result->host, result->data, array_bytes(result), &timing->copy_out));
}

static void release(void **memory, bool on_device)
{
    (on_device ? backend.device->release : pl_release)(*memory);
    *memory = NULL;
}

void job_release(struct job *job, bool keep_for_check)
{
    release(&job->task.scratch, backend.device);
    for (int i = 0; i < MAX_ARRAYS; i++) {
        struct array *array = &job->task.array[i];
        if (keep_for_check && !array->spare)
            continue;
        release(&array->data, backend.device);
        release(&array->host, false);
    }
}
