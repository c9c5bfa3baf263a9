#include "driver/record.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "config.h"
#include "driver/machine.h"
#include "driver/team.h"

#ifdef __clang__
#define COMPILER __VERSION__
#else
#define COMPILER "GCC " __VERSION__
#endif

const char *outcome_name(enum outcome outcome)
{
    static const char *const names[] = {"off", "identical", "close", "failed"};
    return names[outcome];
}

bool oversubscribed(int threads)
{
    const int on_node =
        backend.simulator ? backend.simulator->cpus_of_node() : machine()->cpus_online;
    return team.crowded || threads > team.cpus || threads * team.ranks_on_node > on_node;
}

double rate_with_transfer(const struct measurement *m)
{
    const struct timing *median = &m->median;
    return m->rate > 0 ? m->work.units / (median->run + median->copy_in + median->copy_out)
                       : m->rate;
}

void put_knobs(struct writer *writer, const struct variant *variant, const int *values)
{
    struct label json = {""};
    for (int i = 0; i < knob_count(variant); i++) {
        const struct knob *knob = &variant->knobs[i];
        const struct label value =
            knob->names ? label("\"%s\"", knob->names[values[i]]) : label("%d", values[i]);
        label_append(&json, ",", label("\"%s\":%s", knob->name, value.text).text);
    }
    put_spelt(writer, "knobs", label("{%s}", json.text).text, knobs_label(variant, values).text);
}

void put_size(struct writer *writer, const int64_t *size, int dims)
{
    struct label json = {""};
    for (int axis = 0; axis < dims; axis++)
        label_append(&json, ",", label("%" PRId64, size[axis]).text);
    put_spelt(writer, "size", label("[%s]", json.text).text, size_label(size, dims).text);
}

static void put_settings(struct writer *writer, const struct job *job)
{
    const struct task *task = &job->task;
    const struct label seed = label("%" PRIu64, job->seed); /* more bits than a double has */
    put_text(writer, "init", job->init ? job->init->name : NULL);
    for (int i = 0; i < job->problem->inputs; i++)
        put_text(writer, i ? label("input%d", i + 1).text : "input",
                 job->files ? job->files[i].path : NULL);
    put_spelt(writer, "seed", seed.text, seed.text);
    for (int i = 0; i < MAX_PARAMETERS && job->problem->parameters[i].name; i++)
        put_number(writer, job->problem->parameters[i].name, task->parameter[i]);
    put_knobs(writer, job->variant, task->knob);
    put_text(writer, "isa", job->variant->per_isa ? pl_isa_name(task->isa) : NULL);
    put_text(writer, "peer_version", job->variant->version ? job->variant->version() : NULL);
    put_number(writer, "warmup", job->options->warmup);
    put_number(writer, "cpus", team.cpus);
    put_bool(writer, "oversubscribed", oversubscribed(task->threads));
}

static void put_costs(struct writer *writer, const struct measurement *m)
{
    const struct timing *median = &m->median;
    put_number(writer, "spread", m->spread);
    put_number(writer, "flops", m->work.flops);
    put_number(writer, "bytes", m->work.bytes);
    put_number(writer, "memory_per_rank", m->memory);
    put_number(writer, "comm_seconds", backend.distributed ? median->communication : NAN);
    put_number(writer, "transfer_seconds",
               backend.device ? median->copy_in + median->copy_out : NAN);
    put_number(writer, "copy_in_seconds", backend.device ? median->copy_in : NAN);
    put_number(writer, "copy_out_seconds", backend.device ? median->copy_out : NAN);
    put_number(writer, "rate_with_transfer", backend.device ? rate_with_transfer(m) : NAN);
}

static void put_ending(struct writer *writer, const struct job *job, const struct ending *ending)
{
    const bool solving = job_tolerance(job) > 0;
    put_number(writer, "sweeps", (double)ending->steps);
    put_number(writer, "step_cap", solving ? (double)job->task.steps : NAN);
    put_number(writer, "last_change", ending->last_change);
    if (solving)
        put_bool(writer, "converged", ending->converged);
    else
        put_text(writer, "converged", NULL);
}

static void put_verdict(struct writer *writer, const struct verdict *verdict)
{
    const bool failed = verdict->outcome == CHECK_FAILED;
    put_text(writer, "check", outcome_name(verdict->outcome));
    put_number(writer, "coverage", verdict->coverage);
    put_number(writer, "max_error", verdict->outcome == CHECK_OFF ? NAN : verdict->max_error);
    put_number(writer, "wrong_index",
               failed && verdict->wrong_index >= 0 ? (double)verdict->wrong_index : NAN);
    put_text(writer, "error", failed ? verdict->why : NULL);
}

void put_machine_and_build(struct writer *writer)
{
    begin_group(writer, "machine");
    put_text(writer, "host", machine()->host.text);
    put_text(writer, "system", machine()->system.text);
    put_text(writer, "cpu", machine()->cpu.text);
    put_number(writer, "cpus_online", machine()->cpus_online);
    put_number(writer, "memory", machine()->memory_installed);
    if (backend.describe)
        backend.describe(writer);
    end_group(writer);

    begin_group(writer, "build");
    put_text(writer, "version", PACKAGE_VERSION);
    put_text(writer, "compiler", COMPILER);
    put_text(writer, "cflags", BUILD_CFLAGS);
    end_group(writer);
}

void put_provenance(struct writer *writer, time_t began, const char *command)
{
    struct label date = {""};
    struct tm parts;
    if (gmtime_r(&began, &parts))
        strftime(date.text, sizeof date.text, "%Y-%m-%dT%H:%M:%SZ", &parts);
    put_bool(writer, "simulated", backend.simulator);
    put_text(writer, "date", date.text);
    put_text(writer, "command", command);
    put_machine_and_build(writer);
}

void put_job(struct writer *writer, const struct job *job, const struct measurement *m)
{
    put_number(writer, "schema", RECORD_SCHEMA);
    put_text(writer, "problem", job->problem->name);
    put_text(writer, "backend", job->backend);
    put_text(writer, "variant", job->variant->name);
    put_size(writer, job->task.size, job->problem->dims);
    put_number(writer, "steps", job->problem->steps == NO_STEPS ? NAN : (double)m->ending.steps);
    put_number(writer, "threads", job->task.threads);
    put_number(writer, "ranks", team.ranks);
    put_number(writer, "seconds", m->median.run);
    put_numbers(writer, "samples", m->samples, m->count);
    put_number(writer, "rate", m->rate);
    put_text(writer, "unit", job->problem->unit);
    put_verdict(writer, &m->verdict);
    if (job->problem->stop_rule)
        put_ending(writer, job, &m->ending);
    put_settings(writer, job);
    put_costs(writer, m);
    char *command = job_command(job);
    put_provenance(writer, m->began, command);
    free(command);
}
