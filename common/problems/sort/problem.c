/* Sort as the driver sees it. */
#include <math.h>

#include "core/memory.h"
#include "driver/status.h"
#include "driver/team.h"
#include "problems/sort/parts.h"

static void declare(struct task *task)
{
    task->array[KEYS] = array_whole(FLOAT64, 1, task->size);
}

static int size_from_files(struct job *job)
{
    if (job_expect_dims(job, KEYS, 1, "(n,)"))
        return BAD_INPUT;
    job->task.size[X] = job->files[KEYS].header.shape[0];
    return DONE;
}

static struct work work(const struct job *job)
{
    const double n = (double)job->task.size[X];
    return (struct work){n / 1e6, NAN, 2 * n * sizeof(double)};
}

/* For every variant and peer alike, and before the clock starts. */
static int set_nans_aside(struct job *job)
{
    const struct array keys = array_on_host(job->task.array[KEYS]);
    const int64_t count = key_room(&job->task);
    const int64_t numbers = pl_nans_last(keys.data, count, job->helpers);
    job->task.set_aside = (int64_t)team_sum((double)(count - numbers));
    if (!job->task.set_aside || team_max((double)count) == (double)job->task.size[X])
        return DONE;

    /* The variant's scratch is not yet in use. */
    const bool borrowed =
        job->task.scratch && scratch_bytes(job->variant, &job->task) >= array_bytes(&keys);
    double *copy = borrowed ? job->task.scratch : pl_allocate(array_bytes(&keys), 1);
    const int status = agree(copy ? DONE : fail(FAILED, "out of memory for moving the NaNs"));
    if (copy && status == DONE)
        team.operations->fronts_first(&keys, numbers, copy);
    pl_release(borrowed ? NULL : copy);
    return status;
}

static const struct trial awkward[] = {
    /* Fewer keys than workers. */
    {{0, 1, 1}, 0, "random"},
    {{1, 1, 1}, 0, "random"},
    {{2, 1, 1}, 0, "reversed"},
    {{5, 1, 1}, 0, "random"},
    /* Around the sizes of vectors, networks and blocks. */
    {{17, 1, 1}, 0, "bits"},
    {{129, 1, 1}, 0, "normal"},
    {{1024, 1, 1}, 0, "exponential"},
    {{4095, 1, 1}, 0, "almost-sorted"},
    {{4097, 1, 1}, 0, "zipf"},
    /* Quicksort's bad days. */
    {{9001, 1, 1}, 0, "sorted"},
    {{9001, 1, 1}, 0, "reversed"},
    {{9001, 1, 1}, 0, "equal"},
    {{9001, 1, 1}, 0, "few"},
    {{9001, 1, 1}, 0, "organ-pipe"},
    /* Past the size of a buffered message. */
    {{40009, 1, 1}, 0, "bits"},
    {{40009, 1, 1}, 0, "random"},
    {{0}, 0, NULL},
};

const struct problem sort_problem = {
    .name = "sort",
    .summary = "doubles in ascending order, NaNs last",
    .unit = "Mkey/s",
    .size_form = "N",
    .dims = 1,
    .size = {1 << 24, 1, 1},
    .may_be_empty = true,
    .steps = NO_STEPS,
    .operand = "size",
    .inits = sort_inits,
    .awkward = awkward,
    .inputs = 1,
    .result = KEYS,
    .declare = declare,
    .size_from_files = size_from_files,
    .work = work,
    .arrange_input = set_nans_aside,
    .check = sort_check,
    .check_bytes = sort_check_bytes,
};
