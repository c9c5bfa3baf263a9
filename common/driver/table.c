#include "driver/table.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "driver/machine.h"
#include "driver/record.h"
#include "driver/team.h"

/* What can differ between jobs. It gets a column if it does, and goes into the title if not. */
enum { VARIANT_NAME, SIZE, STEPS, INPUT, THREADS, SETTINGS };
static const char *const setting_names[SETTINGS] = {"variant", "size", "steps", "input", "threads"};

static struct label setting(const struct job *job, int which)
{
    const struct label all[SETTINGS] = {
        label("%s", job->variant->name),
        size_label(job->task.size, job->problem->dims),
        job->problem->steps == NO_STEPS ? label("%s", "") : label("%" PRId64, job->task.steps),
        label("%s", job->files ? job->files->path : job->init->name),
        backend.device ? label("%s", "") : label("%d", job->task.threads),
    };
    return all[which];
}

static int widths[SETTINGS]; /* 0: no column */
static int knobs_width;
static double first_rate;

static void lay_out(const struct job *jobs, int count)
{
    for (int which = 0; which < SETTINGS; which++) {
        size_t width = strlen(setting_names[which]);
        bool varies = which == VARIANT_NAME;
        for (int i = 0; i < count; i++) {
            const struct label cell = setting(&jobs[i], which);
            varies |= strcmp(cell.text, setting(jobs, which).text) != 0;
            width = strlen(cell.text) > width ? strlen(cell.text) : width;
        }
        widths[which] = varies ? (int)width : 0;
    }
    for (int i = 0; i < count; i++) {
        const struct label knobs = knobs_label(jobs[i].variant, jobs[i].task.knob);
        knobs_width =
            (int)max64(knobs_width, knobs.text[0] ? max64(5, (int)strlen(knobs.text)) : 0);
    }
}

static void print_title(const struct job *job)
{
    printf("%s", job->problem->name);
    for (int which = 0; which < SETTINGS; which++)
        if (!widths[which] && setting(job, which).text[0])
            printf(", %s %s", setting_names[which], setting(job, which).text);
    for (int i = 0; i < MAX_PARAMETERS; i++)
        if (job->task.parameter[i] != 0)
            printf(", %s %g", job->problem->parameters[i].name, job->task.parameter[i]);
    if (backend.distributed)
        printf(", ranks %d%s", team.ranks, backend.simulator ? " (simulated)" : "");
    if (backend.device)
        printf(", on %s\n", backend.device->name());
    else
        printf(", on %s (%s)\n", machine()->cpu.text, pl_isa_name(job->task.isa));
}

enum { TIME, SPREAD, RATE, GFLOPS, SPEED_UP, OVERHEAD, COST, KNOBS, CHECK, RESULTS };

static void print_line(const struct label *settings, const struct label *results)
{
    static const int result_widths[] = {8, 6, 8, 8, 8, 8, 13};
    for (int which = 0; which < SETTINGS; which++)
        if (widths[which])
            printf(which == VARIANT_NAME ? "%-*s  " : "%*s  ", widths[which], settings[which].text);
    for (int which = 0; which < KNOBS; which++)
        if (results[which].text[0])
            printf("%*s  ", result_widths[which], results[which].text);
    if (knobs_width)
        printf("%-*s  ", knobs_width, results[KNOBS].text);
    puts(results[CHECK].text);
}

/* A rate that is not in flops gets them beside it. */
static bool shows_flops(const struct job *job)
{
    return !isnan(job->problem->work(job).flops) && strcmp(job->problem->unit, "GFLOP/s") != 0;
}

static void print_heading(const struct job *job)
{
    struct label settings[SETTINGS];
    for (int which = 0; which < SETTINGS; which++)
        settings[which] = label("%s", setting_names[which]);
    const struct label results[RESULTS] = {
        {"time"},
        {"spread"},
        label("%s", job->problem->unit),
        label("%s", shows_flops(job) ? "GFLOP/s" : ""),
        {"speed-up"},
        label("%s", backend.distributed ? "in MPI"
                    : backend.device    ? "transfer"
                                        : ""),
        label("%s", backend.distributed ? "memory/rank"
                    : backend.device    ? "with transfer"
                                        : ""),
        {"knobs"},
        {"check"},
    };
    print_line(settings, results);
}

static struct label figure(double value, const char *suffix)
{
    return isfinite(value) ? label("%s%s", rounded_label(value).text, suffix) : label("-");
}

static struct label check_label(const struct verdict *verdict)
{
    if (verdict->outcome == CHECK_FAILED)
        return label("FAILED");
    if (verdict->outcome == CHECK_OFF || verdict->coverage == 1)
        return label("%s", outcome_name(verdict->outcome));
    return label("%s (%.2g%% sampled)", outcome_name(verdict->outcome), 100 * verdict->coverage);
}

void table_row(const struct job *jobs, int count, int row, const struct measurement *m)
{
    const struct job *job = &jobs[row];
    if (row == 0) {
        lay_out(jobs, count);
        print_title(job);
        print_heading(job);
        first_rate = m->rate;
    }
    struct label settings[SETTINGS];
    for (int which = 0; which < SETTINGS; which++)
        settings[which] = setting(job, which);

    const struct timing *median = &m->median;
    struct label results[RESULTS] = {
        [TIME] = isnan(m->rate) ? label("-") : seconds_label(median->run),
        [SPREAD] = isfinite(m->spread + m->rate) ? label("%.0f%%", 100 * m->spread) : label("-"),
        [RATE] = figure(m->rate, ""),
        [SPEED_UP] = figure(m->rate / first_rate, "x"),
        [CHECK] = check_label(&m->verdict),
        [KNOBS] = knobs_label(job->variant, job->task.knob),
    };
    if (shows_flops(job))
        results[GFLOPS] = figure(m->rate > 0 ? m->work.flops / median->run / 1e9 : m->rate, "");
    if (backend.distributed) {
        results[OVERHEAD] = seconds_label(median->communication);
        results[COST] = bytes_label(m->memory);
    }
    if (backend.device) {
        results[OVERHEAD] = seconds_label(median->copy_in + median->copy_out);
        results[COST] = figure(rate_with_transfer(m), "");
    }
    print_line(settings, results);
    if (isfinite(m->ending.last_change))
        printf("  %s after %" PRId64 " sweeps; the last changed a cell by at most %.3g\n",
               m->ending.converged ? "converged" : "stopped at the cap", m->ending.steps,
               m->ending.last_change);
}
