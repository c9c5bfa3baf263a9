/* Running one job: fill, run, and again; then check the last run's result, and save it. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "driver/job.h"
#include "driver/progress.h"
#include "driver/status.h"
#include "driver/team.h"

enum { AUTO_REPEAT_MOST = 3 };
static const double AUTO_REPEAT_SECONDS = 1;

enum phase { INPUT, WARM_UP, RUN, FETCH, CHECK, WRITE };

static const struct {
    const char *range; /* for a profiler */
    const char *words; /* for the progress line */
    bool takes_steps;
} phases[] = {
    [INPUT] = {"input", "preparing the input"},
    [WARM_UP] = {"warm-up", "warming up", true},
    [RUN] = {"run", "run", true},
    [FETCH] = {"fetch", "fetching the result"},
    [CHECK] = {"check", "checking"},
    [WRITE] = {"write", "writing"},
};

/* A positive `number` follows the words. */
static void announce(const struct job *job, enum phase phase, int number)
{
    if (backend.mark)
        backend.mark(phases[phase].range);
    struct label line =
        label("%s %s %s: %s", job->problem->name, job->variant->name,
              size_label(job->task.size, job->problem->dims).text, phases[phase].words);
    if (number > 0)
        line = label("%s %d", line.text, number);
    progress_show(line, phases[phase].takes_steps ? &job->task.steps_done : NULL, job->task.steps);
}

/* Every run has the same input, so once is enough. */
static int inspect_input(struct job *job)
{
    const int status = job->problem->inspect_input ? job->problem->inspect_input(job) : DONE;
    if (status == DONE)
        job_warn_of_rounding(job);
    return status;
}

/* Runs are numbered from -warmup, so that the timed ones start at 0. */
static int run_once(struct job *job, int run, int runs, struct timing *timing)
{
    const int warmup = job->options->warmup;
    *timing = (struct timing){0};
    announce(job, INPUT, 0);
    int status = job_fill(job, timing);
    if (status == DONE && run == -warmup)
        status = inspect_input(job);
    if (status)
        return status;

    job->task.steps_done = 0;
    announce(job, run < 0 ? WARM_UP : RUN, run + 1);
    status = job_take_steps(job, run == runs - 1, timing);
    timing->run = team_max(timing->run);
    timing->communication = team_max(timing->communication);
    announce(job, FETCH, 0);
    return status ? status : job_fetch(job, timing);
}

/* Leaves that part of every timing in `sorted`. */
static double median_of(const struct timing *timings, int count, size_t part, double *sorted)
{
    for (int i = 0; i < count; i++)
        memcpy(&sorted[i], (const char *)&timings[i] + part, sizeof *sorted);
    return sort_for_median(sorted, count);
}

static void summarise(const struct timing *timings, struct measurement *m)
{
    double *sorted = m->samples;
    m->median = (struct timing){
        .communication =
            median_of(timings, m->count, offsetof(struct timing, communication), sorted),
        .copy_in = median_of(timings, m->count, offsetof(struct timing, copy_in), sorted),
        .copy_out = median_of(timings, m->count, offsetof(struct timing, copy_out), sorted),
    };
    m->median.run = median_of(timings, m->count, offsetof(struct timing, run), sorted);
    m->spread = m->count > 1 ? (sorted[m->count - 1] - sorted[0]) / m->median.run : NAN;
    for (int i = 0; i < m->count; i++)
        m->samples[i] = timings[i].run;
}

static int measure(struct job *job, struct measurement *m)
{
    const struct options *options = job->options;
    const bool automatic = options->repeat == AUTO_REPEAT;
    const int runs = !automatic ? options->repeat : options->snapshot_every ? 1 : AUTO_REPEAT_MOST;
    struct timing *timings = calloc(runs, sizeof *timings);
    m->samples = calloc(runs, sizeof *m->samples);
    const bool granted = timings && m->samples;
    int status = agree(granted ? DONE : fail(FAILED, "out of memory"));
    if (!granted) {
        free(timings);
        return FAILED;
    }

    double total = 0;
    for (int run = -options->warmup; status == DONE && run < runs; run++) {
        struct timing timing;
        status = run_once(job, run, runs, &timing);
        if (run < 0)
            continue;
        timings[m->count++] = timing;
        total += timing.run;
        if (automatic && total > AUTO_REPEAT_SECONDS)
            break;
    }
    if (status == DONE)
        summarise(timings, m);
    free(timings);
    return status;
}

int job_run(struct job job, struct measurement *m)
{
    *m = (struct measurement){.began = time(NULL), .memory = team_max(job_bytes(&job))};
    int status = job_allocate(&job);
    if (status == DONE)
        status = measure(&job, m);
    job_release(&job, true);

    m->ending = job.ending;
    job.task.steps = job.ending.steps;
    if (status == DONE) {
        announce(&job, CHECK, 0);
        status = job.problem->check(&job, &m->verdict);
    }
    m->work = job.problem->work(&job);
    m->rate = m->verdict.outcome == CHECK_FAILED ? NAN
              : m->work.units > 0                ? m->work.units / m->median.run
                                                 : 0;
    if (status == DONE && job.options->output && m->verdict.outcome != CHECK_FAILED) {
        announce(&job, WRITE, 0);
        status = job_save(&job, job.options->output);
    }
    if (backend.mark)
        backend.mark(NULL);
    progress_clear();
    job_release(&job, false);
    return status;
}
