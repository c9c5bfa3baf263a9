#include "driver/sweep.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "driver/status.h"
#include "driver/team.h"

enum { MOST_JOBS = 100000 };

/* Combinations are numbered in mixed radix: this takes one digit, and gives NULL for a list that
 * was not given. */
static const struct value *pick(const struct list *list, int64_t *number)
{
    if (!list->count)
        return NULL;
    const struct value *value = &list->item[*number % list->count];
    *number /= list->count;
    return value;
}

static int64_t choices(const struct list *list)
{
    return max64(list->count, 1);
}

/* Everything but the knobs, from combination `number`. Threads vary fastest, sizes slowest. */
static int set_lists(struct job *job, const struct sweep *sweep, int64_t number)
{
    const struct options *options = job->options;
    const struct value *threads = pick(&options->threads, &number);
    const struct value *init = pick(&options->inits, &number);
    const struct value *steps = pick(&options->steps, &number);
    const struct value *size = pick(&options->sizes, &number);

    memcpy(job->task.parameter, options->parameter, sizeof options->parameter);
    if (steps)
        job->task.steps = steps->shape.size[0];
    int status = threads ? job_set_threads(job, (int)threads->shape.size[0]) : DONE;
    if (status == DONE && init)
        status = job_set_init(job, init->text);
    if (status == DONE && options->inputs.count)
        status = job_use_files(job, sweep->files);
    return status == DONE && size ? job_set_size(job, size) : status;
}

static int make_room(struct sweep *sweep)
{
    if (sweep->count == MOST_JOBS)
        return fail(BAD_INPUT, "the lists make more than %d combinations", MOST_JOBS);
    if (sweep->count & (sweep->count - 1))
        return DONE;
    struct job *larger = realloc(sweep->jobs, sizeof *larger * max64(1, 2 * (int64_t)sweep->count));
    if (!larger)
        return fail(FAILED, "out of memory");
    sweep->jobs = larger;
    return DONE;
}

/* Ranks that read different files, or got different arguments, would wait for each
 * other forever. */
static int same_on_every_rank(const struct job *job)
{
    const struct task *task = &job->task;
    const struct options *options = job->options;
    const struct label mine = label(
        "%s %s %s %s, steps %" PRId64 ", tolerance %g, check %s, runs %d+%d, output %d/%" PRId64,
        job->problem->name, job->variant->name, size_label(task->size, job->problem->dims).text,
        knobs_label(job->variant, task->knob).text, task->steps, job_tolerance(job),
        check_mode_names[job->check], options->warmup, options->repeat, options->output != NULL,
        options->snapshot_every);
    struct label first = mine;
    team.operations->broadcast(&first, sizeof first, 0);
    return agree(!strcmp(first.text, mine.text)
                     ? DONE
                     : fail(BAD_INPUT,
                            "the input or arguments differ from those of rank 0 (%s; there, %s)",
                            mine.text, first.text));
}

/* A variant that `all` brought in is left out if it cannot run; one asked for by name is
 * an error. */
static int add_job(struct sweep *sweep, struct job job, bool by_name)
{
    int status = same_on_every_rank(&job);
    if (status || (status = job_lay_out(&job)))
        return status;
    const char *refusal = job_refusal(&job);
    if (refusal) {
        const struct label why = label("%s cannot run: %s", job.variant->name, refusal);
        if (by_name)
            return fail(BAD_INPUT, "%s", why.text);
        warning("%s", why.text);
        return DONE;
    }
    if ((status = job_admit(&job)) || (status = agree(make_room(sweep))))
        return status;
    sweep->jobs[sweep->count++] = job;
    return DONE;
}

/* One job for each combination of the knobs that this variant has. */
static int add_variant(struct sweep *sweep, const struct job *plain, bool by_name)
{
    const struct options *options = plain->options;
    for (int64_t combination = 0;; combination++) {
        struct job job = *plain;
        bool already[MAX_KNOBS] = {false};
        int64_t number = combination;
        int status = DONE;
        for (int i = options->setting_count - 1; i >= 0 && status == DONE; i--) {
            const struct setting *setting = &options->settings[i];
            if (has_setting(job.variant, setting))
                status =
                    job_set_knob(&job, setting->name, pick(&setting->values, &number), already);
        }
        if ((status = agree(status)) || number > 0 || (status = add_job(sweep, job, by_name)))
            return status;
    }
}

static int check_options(const struct options *options)
{
    const struct problem *problem = options->problem;
    if (problem->steps == NO_STEPS && (options->steps.count || options->snapshot_every))
        return fail(BAD_INPUT, "%s has no steps, so neither --steps nor --snapshot-every",
                    problem->name);
    if (options->snapshot_every && !options->output)
        return fail(BAD_INPUT, "--snapshot-every needs --output, which names the frames");
    if (options->inputs.count && options->inits.count)
        return fail(BAD_INPUT, "--input and --init both give the input; choose one");
    if (options->inputs.count && options->inputs.count != problem->inputs)
        return fail(BAD_INPUT, "%s takes --input %s", problem->name,
                    problem->inputs == 1 ? "once" : "twice");
    return DONE;
}

int sweep_plan(const struct options *options, struct sweep *sweep)
{
    struct choice chosen;
    int status = check_options(options);
    if (status == DONE &&
        !(status = choose_variants(options->problem, &options->variants, &chosen)))
        status = check_settings(options, &chosen);
    for (int i = 0; i < options->inputs.count && status == DONE; i++)
        status = npy_open(&sweep->files[i], options->inputs.item[i].text);
    status = agree(status);

    const int64_t combinations = choices(&options->sizes) * choices(&options->steps) *
                                 choices(&options->inits) * choices(&options->threads);
    for (int64_t number = 0; number < combinations && status == DONE; number++)
        for (int v = 0; v < chosen.count && status == DONE; v++) {
            struct job job = job_for(options, chosen.entry[v]);
            if (!(status = agree(set_lists(&job, sweep, number))))
                status = add_variant(sweep, &job, chosen.by_name[v]);
        }
    if (status == DONE && sweep->count == 0)
        return fail(BAD_INPUT, "no chosen variant can run this");
    return status;
}
