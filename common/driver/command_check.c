/* `parlab check`: every variant on its problem's awkward shapes, compared in full. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "driver/commands.h"
#include "driver/last_words.h"
#include "driver/record.h"
#include "driver/status.h"
#include "driver/team.h"
#include "problems/random.h"

struct score {
    int runs;
    enum outcome worst;
};

/* Small values are likelier than large ones: they give the most tiles and seams. */
static void scramble_knobs(struct job *job, uint64_t dice)
{
    for (int i = 0; i < knob_count(job->variant); i++) {
        const struct knob *knob = &job->variant->knobs[i];
        const uint64_t bits = random_bits(dice, i);
        const int64_t reach = min64(knob->max - knob->min, INT64_C(1) << bits % 12);
        job->task.knob[i] = knob->min + (int)((bits >> 8) % (uint64_t)(reach + 1));
    }
}

static int try_job(struct job job, struct score *score)
{
    int status = job_lay_out(&job);
    if (status || job_refusal(&job))
        return status;
    struct measurement measurement;
    last_words_set(&job);
    status = job_run(job, &measurement);
    last_words_clear();
    if (status == DONE)
        status = records_add(&job, &measurement);
    free(measurement.samples);
    if (status)
        return status;
    score->runs++;
    if (measurement.verdict.outcome > score->worst)
        score->worst = measurement.verdict.outcome;
    if (score->worst == CHECK_FAILED)
        report_wrong_result(&job, &measurement);
    return DONE;
}

/* Each trial with the default knobs, and again with random ones. Stops at the first failure. */
static int try_trials(struct job job, struct score *score)
{
    const uint64_t key = random_key(job.seed, STREAM_KNOBS);
    int status = DONE;
    for (const struct trial *trial = job.problem->awkward; trial->init; trial++)
        for (int scrambled = 0; scrambled <= (knob_count(job.variant) > 0); scrambled++) {
            if (status || score->worst == CHECK_FAILED)
                return status;
            struct job attempt = job;
            memcpy(attempt.task.size, trial->size, sizeof trial->size);
            attempt.task.steps = trial->steps;
            for (int i = 0; i < MAX_PARAMETERS; i++)
                if (trial->parameter[i] != 0)
                    attempt.task.parameter[i] = trial->parameter[i];
            if (scrambled)
                scramble_knobs(&attempt, random_bits(key, score->runs));
            if (!(status = job_set_init(&attempt, trial->init)))
                status = try_job(attempt, score);
        }
    return status;
}

/* With each thread count, on each instruction set that every rank has. */
static int try_variant(const struct options *options, const struct entry *entry,
                       struct score *score)
{
    static const int usual_threads[] = {1, 2, 3, 7};
    const struct list *asked = &options->threads;
    struct job job = job_for(options, entry);
    const enum isa chosen = job.task.isa;
    const bool every_isa = job.variant->per_isa && !getenv("PARLAB_ISA");
    const int counts = !job.variant->threaded ? 1
                       : asked->count         ? asked->count
                       : backend.distributed  ? 2
                                              : COUNT_OF(usual_threads);
    int status = DONE;
    for (int isa = 0; isa < ISA_COUNT; isa++) {
        if (every_isa ? team_min(pl_isa_usable(isa)) == 0 : isa > 0)
            continue;
        job.task.isa = every_isa ? (enum isa)isa : chosen;
        for (int i = 0; i < counts && status == DONE; i++) {
            const int threads = asked->count ? (int)asked->item[i].shape.size[0] : usual_threads[i];
            if (agree(job_set_threads(&job, threads)) == DONE)
                status = try_trials(job, score);
            else if (asked->count)
                status = BAD_INPUT;
        }
    }
    return status;
}

static bool is_named(const struct entry *entry, const char *name)
{
    return !strcasecmp(name, entry->variant->name) ||
           (!strcasecmp(name, "all") && strcmp(entry->variant->name, "student") != 0);
}

/* Other libraries' faults are not ours, so peers are checked only on request. */
static bool is_chosen(const struct options *options, const struct entry *entry)
{
    bool named = !options->variants.count && !is_peer(entry->variant);
    for (int i = 0; i < options->variants.count; i++)
        named |= is_named(entry, options->variants.item[i].text);
    return named && (!options->problem || entry->problem == options->problem);
}

/* With no problem named, a variant need only belong to one of them. */
static int check_names(const struct options *options)
{
    struct choice unused;
    if (options->problem)
        return choose_variants(options->problem, &options->variants, &unused);
    for (int i = 0; i < options->variants.count; i++) {
        const char *name = options->variants.item[i].text;
        const struct entry *entry = registry;
        while (entry->problem && !is_named(entry, name))
            entry++;
        if (!entry->problem)
            return fail(BAD_INPUT, "--variant '%s': no problem here has it; see `%s list`", name,
                        backend.program);
    }
    return DONE;
}

int command_check(const struct options *given)
{
    static struct options options;
    options = *given;
    options.repeat = 1;
    options.check = CHECK_MODE_FULL;

    bool wrong = false;
    int status = check_names(&options);
    if (status == DONE)
        status = records_open(&options);
    for (const struct problem *p = next_problem(NULL); p; p = next_problem(p))
        for (const struct entry *entry = registry; entry->problem && status == DONE; entry++) {
            if (entry->problem != p || !is_chosen(&options, entry))
                continue;
            struct score score = {0};
            status = try_variant(&options, entry, &score);
            wrong |= score.worst == CHECK_FAILED;
            if (status == DONE && team.rank == 0 && options.format == FORMAT_TABLE)
                printf("%-10s %-14s %4d runs  %s\n", p->name, entry->variant->name, score.runs,
                       score.worst == CHECK_FAILED ? "FAILED" : outcome_name(score.worst));
        }
    return status ? status : wrong ? REPORTED : DONE;
}
