/* One timed run. To pause for a snapshot or a test of convergence, it is handed to the variant as
 * several shorter runs, so variants know of neither. */
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "driver/job.h"
#include "driver/status.h"
#include "driver/team.h"

enum { FRAME_DIGITS = 6 };

static const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static size_t stem_length(const char *path)
{
    const size_t length = strlen(path);
    return length >= 4 && !strcasecmp(path + length - 4, ".npy") ? length - 4 : length;
}

/* A run that starts from one of its own frames numbers on from it, and so keeps the
 * earlier ones. */
static int64_t first_step(const struct job *job)
{
    const char *output = base_name(job->options->output);
    const char *input = job->files ? base_name(job->files->path) : "";
    const size_t stem = stem_length(output);
    if (strncmp(input, output, stem) != 0 || input[stem] != '-')
        return 0;
    const char *number = input + stem + 1;
    const size_t digits = strspn(number, "0123456789");
    return digits >= FRAME_DIGITS && digits < 18 && !strcmp(number + digits, ".npy")
               ? strtoll(number, NULL, 10)
               : 0;
}

/* out.npy after 100 steps is out-000100.npy. */
static int save_frame(const struct job *job, int64_t step)
{
    const char *output = job->options->output;
    const int64_t first = first_step(job);
    const int digits = (int)strlen(label("%0*" PRId64, FRAME_DIGITS, first + job->task.steps).text);
    char path[PATH_MAX + 32];
    snprintf(path, sizeof path, "%.*s-%0*" PRId64 ".npy", (int)stem_length(output), output, digits,
             first + step);

    struct timing untimed = {0};
    const int status = job_fetch(job, &untimed);
    return status ? status : job_save(job, path);
}

static int run_stretch(struct job *job, int64_t steps, struct timing *timing)
{
    const int64_t all = job->task.steps;
    job->task.steps = steps;
    const int status = agree(backend.run(job->variant, &job->task, timing));
    job->task.steps = all;
    return status;
}

/* The first multiple of `interval` after `done`, or the last step. */
static int64_t next_pause(const struct job *job, int64_t done, int64_t interval)
{
    return interval ? min64(job->task.steps, round_up(done + 1, interval)) : job->task.steps;
}

/* One step on its own, and how much it changed. The test is part of solving, so it is timed. */
static int run_tested_step(struct job *job, struct timing *timing)
{
    struct ending *ending = &job->ending;
    int status = run_stretch(job, 1, timing);
    const double start = team.operations->seconds();
    if (status == DONE)
        status = job->problem->stop_rule->last_change(job, &ending->last_change);
    timing->run += team.operations->seconds() - start;
    ending->converged = ending->last_change < job_tolerance(job);
    return status;
}

int job_take_steps(struct job *job, bool with_frames, struct timing *timing)
{
    struct ending *ending = &job->ending;
    const int64_t every = job->options->snapshot_every;
    const int interval = job_tolerance(job) > 0 ? job->problem->stop_rule->interval : 0;
    *ending = (struct ending){.last_change = NAN};
    int status;
    do {
        const int64_t done = ending->steps, test = next_pause(job, done, interval);
        ending->steps = min64(test, next_pause(job, done, every));
        const bool tested = interval && ending->steps == test && test > 0;
        status = run_stretch(job, ending->steps - done - tested, timing);
        if (status == DONE && tested)
            status = run_tested_step(job, timing);
        if (status == DONE && with_frames && every && ending->steps && ending->steps % every == 0)
            status = save_frame(job, ending->steps);
        if (ending->converged || isinf(ending->last_change))
            break;
    } while (status == DONE && ending->steps < job->task.steps);
    return status;
}
