/* `parlab PROBLEM`: runs every job of a sweep and reports each as it finishes. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "driver/commands.h"
#include "driver/machine.h"
#include "driver/record.h"
#include "driver/status.h"
#include "driver/sweep.h"
#include "driver/table.h"
#include "driver/team.h"
#include "io/draft.h"

static int check_output(const struct options *options, int jobs)
{
    if (!options->output)
        return DONE;
    if (jobs > 1)
        return fail(BAD_INPUT, "--output holds one result, but the lists make %d combinations",
                    jobs);
    struct stat about;
    if (agree(backend.distributed && team.rank == 0 && !stat(options->output, &about) &&
                      !S_ISREG(about.st_mode)
                  ? fail(BAD_INPUT, "--output: %s is not a regular file, which MPI-IO needs",
                         options->output)
                  : DONE))
        return BAD_INPUT;
    const int error = team.rank == 0 ? draft_probe(options->output) : 0;
    return agree(
        error ? fail(BAD_INPUT, "--output: cannot write %s: %s", options->output, strerror(error))
              : DONE);
}

static void warn_of_crowding(const struct sweep *sweep)
{
    const struct job *widest = sweep->jobs;
    for (int i = 0; i < sweep->count; i++)
        if (sweep->jobs[i].task.threads > widest->task.threads)
            widest = &sweep->jobs[i];
    const int threads = widest->task.threads, online = machine()->cpus_online;
    if (threads > team.cpus)
        warning(
            "%d threads share %d usable CPU%s, so their times will not show scaling%s", threads,
            team.cpus, team.cpus == 1 ? "" : "s",
            backend.distributed && team.cpus < online
                ? label(". The launcher has bound the ranks: try Open MPI's --map-by slot:PE=%d "
                        "or --bind-to none, or srun --cpus-per-task=%d",
                        threads, threads)
                      .text
                : "");
    else if (oversubscribed(threads))
        warning("%d workers on a node share fewer CPUs, so their times will not show scaling",
                threads * team.ranks_on_node);
}

static int run_sweep(const struct options *options, const struct sweep *sweep)
{
    int outcome = DONE;
    warn_of_crowding(sweep);
    for (int i = 0; i < sweep->count; i++) {
        const struct job *job = &sweep->jobs[i];
        struct measurement measurement;
        int status = job_run(*job, &measurement);
        if (status == DONE) {
            if (team.rank == 0 && options->format == FORMAT_TABLE)
                table_row(sweep->jobs, sweep->count, i, &measurement);
            status = records_add(job, &measurement);
        }
        free(measurement.samples);
        if (status)
            return status;
        if (measurement.verdict.outcome == CHECK_FAILED) {
            report_wrong_result(job, &measurement);
            outcome = REPORTED;
        } else if (job_tolerance(job) > 0 && !measurement.ending.converged) {
            warning("%s has not converged to %g by the cap of %" PRId64 " sweeps; raise --steps",
                    job->variant->name, job_tolerance(job), job->task.steps);
        }
    }
    return outcome;
}

int command_run(const struct options *options)
{
    struct sweep sweep = {0};
    int status = sweep_plan(options, &sweep);
    if (status == DONE && !(status = check_output(options, sweep.count)) &&
        !(status = records_open(options)))
        status = run_sweep(options, &sweep);
    free(sweep.jobs);
    return status;
}
