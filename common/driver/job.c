/* Putting a job together. */
#include "driver/job.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/threads.h"
#include "driver/quote.h"
#include "driver/status.h"
#include "driver/team.h"

/* Beyond any machine, and still exact in a double and safe to multiply in 64 bits. */
static const double IMPOSSIBLE_BYTES = 0x1p53;

struct job job_for(const struct options *options, const struct entry *entry)
{
    const struct problem *problem = entry->problem;
    struct job job = {
        .options = options,
        .backend = entry->backend,
        .problem = problem,
        .variant = entry->variant,
        .init = problem->inits,
        .seed = options->seed,
        .check = options->check,
    };
    struct task *task = &job.task;
    task_defaults(task, job.variant);
    memcpy(task->size, problem->size, sizeof task->size);
    task->steps = max64(problem->steps, 0);
    for (int i = 0; i < MAX_PARAMETERS; i++)
        task->parameter[i] = problem->parameters[i].fallback;
    task->rank = team.rank;
    task->ranks = team.ranks;
    pl_isa_choose(&task->isa);
    job_set_threads(&job, team.threads);
    return job;
}

int job_set_init(struct job *job, const char *name)
{
    struct label names = {""};
    for (job->init = job->problem->inits; job->init->name; job->init++) {
        if (!strcasecmp(job->init->name, name))
            return DONE;
        label_append(&names, ", ", job->init->name);
    }
    return fail(BAD_INPUT, "--init '%s': %s has %s", name, job->problem->name, names.text);
}

int job_set_threads(struct job *job, int threads)
{
    job->helpers = threads;
    job->task.threads = job->variant->threaded ? threads : 1;
    if (job->task.threads > omp_get_thread_limit())
        return fail(BAD_INPUT, "--threads %d: OpenMP's limit here is %d (see OMP_THREAD_LIMIT)",
                    threads, omp_get_thread_limit());
    return DONE;
}

int job_lay_out(struct job *job)
{
    struct task *task = &job->task;
    job->problem->declare(task);
    double bytes = 0;
    for (int i = 0; i < MAX_ARRAYS; i++) {
        const int64_t *shape = task->array[i].shape;
        bytes += (double)shape[X] * (double)shape[Y] * (double)shape[Z] * task->array[i].element;
    }
    if (bytes > IMPOSSIBLE_BYTES)
        return fail(BAD_INPUT, "--size %s is too large: it needs %s of memory",
                    size_label(task->size, job->problem->dims).text, bytes_label(bytes).text);

    if (job->variant->share)
        job->variant->share(task);
    const struct array *result = &task->array[job->problem->result];
    const double owned = team_sum((double)box_volume(result->own));
    const double cells = (double)box_volume(box_whole(result->shape));
    if (owned != cells)
        return fail(FAILED,
                    "the shares of %s have %.0f cells between them, but the result has %.0f",
                    job->variant->name, owned, cells);
    return DONE;
}

const char *job_refusal(const struct job *job)
{
    const bool works = job->task.rank < job->task.ranks;
    const char *why = works && job->variant->refuse ? job->variant->refuse(&job->task) : NULL;
    return agree(why ? fail(BAD_INPUT, "%s", why) : DONE) ? failure_message() : NULL;
}

double job_tolerance(const struct job *job)
{
    const struct stop_rule *rule = job->problem->stop_rule;
    return rule ? job->task.parameter[rule->tolerance] : 0;
}

char *job_command(const struct job *job)
{
    const struct problem *problem = job->problem;
    const struct task *task = &job->task;
    char *command = NULL;
    size_t length;
    FILE *out = open_memstream(&command, &length);
    if (!out)
        return NULL;

    enum isa chosen;
    if (pl_isa_choose(&chosen) && job->variant->per_isa &&
        (task->isa != chosen || getenv("PARLAB_ISA")))
        fprintf(out, "PARLAB_ISA=%s ", pl_isa_name(task->isa));
    if (backend.distributed)
        fprintf(out, "%s -n %d ", backend.simulator ? backend.simulator->launcher() : "mpirun",
                team.ranks);
    put_quoted(out, job->options->program);
    fprintf(out, " %s --variant %s", problem->name, job->variant->name);
    for (int i = 0; job->files && i < problem->inputs; i++) {
        fputs(" --input ", out);
        put_quoted(out, job->files[i].path);
    }
    if (job->init)
        fprintf(out, " --size %s --init %s", size_label(task->size, problem->dims).text,
                job->init->name);
    fprintf(out, " --seed %" PRIu64, job->seed);
    if (problem->steps != NO_STEPS)
        fprintf(out, " --steps %" PRId64, task->steps);
    for (int i = 0; i < MAX_PARAMETERS; i++)
        if (task->parameter[i] != problem->parameters[i].fallback)
            fprintf(out, " --%s %s", problem->parameters[i].name,
                    exact_label(task->parameter[i]).text);
    if (job->variant->threaded)
        fprintf(out, " --threads %d", task->threads);
    for (int i = 0; i < knob_count(job->variant); i++)
        fprintf(out, " --set %s", knob_label(&job->variant->knobs[i], task->knob[i]).text);
    fprintf(out, " --check %s", check_mode_names[job->check]);
    fclose(out);
    return command;
}
