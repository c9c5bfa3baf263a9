/* Checks each rank's windows of a stencil result, and agrees on a verdict. */
#include <math.h>
#include <stdio.h>

#include "driver/status.h"
#include "driver/team.h"
#include "problems/stencil_checker.h"

static const double SAMPLE_BUDGET = 2e9; /* cell updates per rank: about a second of one core */
enum { FEWEST_SAMPLES = 4, MOST_SAMPLES = 256 };

static int check_samples(struct tally *tally, const struct plan *plan)
{
    const struct job *job = tally->job;
    const struct array result = array_on_host(job->task.array[NOW]);

    /* A cell that is not finite is wrong wherever it is; the reference tells whose fault it is. */
    const int64_t bad = scan_own_cells(&result, job->helpers).first_bad;
    if (bad != NO_CELL)
        return check_window(tally, plan, cell_box(result.shape, bad));
    if (job->check == CHECK_MODE_OFF)
        return DONE;

    struct box seen[MOST_SAMPLES];
    double spent = 0;
    int status = DONE;
    for (int i = 0; i < MOST_SAMPLES && (i < FEWEST_SAMPLES || spent < SAMPLE_BUDGET); i++) {
        seen[i] = sample_window(job, plan, i);
        bool fresh = true; /* or the coverage would count it twice */
        for (int j = 0; j < i; j++)
            fresh = fresh && !box_contains(seen[j], seen[i]);
        if (fresh && (status = check_window(tally, plan, seen[i])))
            break;
        spent += (double)box_volume(cone_of(&result, seen[i], plan->halo / 2)) * (double)plan->halo;
    }
    return status;
}

static int check_share(struct tally *tally)
{
    const struct plan plan = choose_plan(tally->job);
    const struct box share = tally->job->task.array[NOW].own;
    if (plan.method == LOCKSTEP)
        return check_window(tally, &plan, share);
    if (plan.method == SAMPLED)
        return agree(box_volume(share) ? check_samples(tally, &plan) : DONE);
    int status = DONE;
    for (int64_t i = 0; i < box_tiles(share, plan.window) && status == DONE; i++)
        status = check_window(tally, &plan, box_tile(share, plan.window, i));
    return agree(status);
}

static void explain(const struct tally *tally, struct verdict *verdict)
{
    const struct label cell = cell_label(&tally->job->task.array[NOW], tally->first_wrong);
    if (!isfinite(tally->wanted)) {
        const struct label *cause = &tally->stencil->why_it_grows;
        snprintf(verdict->why, sizeof verdict->why,
                 "the run diverged: values overflow float32, in the reference too, and %s is not "
                 "finite. %s",
                 cell.text,
                 cause->text[0] ? cause->text
                                : label("The input reaches %.3g", tally->job->magnitude).text);
        return;
    }
    const struct label allowed = tally->limit < 0
                                     ? label("an exact variant must match every bit")
                                     : label("rounding explains at most %.2g", tally->limit);
    snprintf(verdict->why, sizeof verdict->why,
             "wrong result at %s: got %.9g, but the reference has %.9g; %s", cell.text, tally->got,
             tally->wanted, allowed.text);
}

int stencil_check(const struct job *job, const struct stencil *stencil, struct verdict *verdict)
{
    struct tally tally = {
        .job = job,
        .stencil = stencil,
        .first_wrong = NO_CELL,
    };
    const int status = check_share(&tally);
    if (status)
        return status;

    verdict->coverage = team_sum(tally.compared) / (double)box_volume(box_whole(job->task.size));
    verdict->max_error = team_max(tally.max_error);
    verdict->outcome = job->check == CHECK_MODE_OFF    ? CHECK_OFF
                       : team_sum(tally.differing) > 0 ? CHECK_CLOSE
                                                       : CHECK_IDENTICAL;
    verdict->wrong_index = (int64_t)team_min((double)tally.first_wrong);
    if (verdict->wrong_index != NO_CELL) {
        const bool mine = tally.first_wrong == verdict->wrong_index;
        if (mine)
            explain(&tally, verdict);
        team.operations->broadcast(verdict->why, sizeof verdict->why, team_first(mine));
        verdict->outcome = CHECK_FAILED;
    } else if (team_max(tally.unsettled) > 0) {
        snprintf(
            verdict->why, sizeof verdict->why,
            "it stopped before the reference had converged. --tolerance compares NOW with NEXT, "
            "so NEXT must keep the sweep before the last");
        verdict->outcome = CHECK_FAILED;
        verdict->wrong_index = -1;
    }
    return DONE;
}
