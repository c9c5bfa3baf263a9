/* Checks a stencil result by recomputing it from the input with the plain loop.
 *
 * After n steps a cell depends only on the input within n cells of it: its cone. So a window of
 * the result can be recomputed exactly, without the rest of the grid and without other ranks.
 * Each rank checks its own share in one of three ways:
 *
 *   TILED     every window, one by one. For short runs, whose cones are narrow.
 *   LOCKSTEP  the whole share at once, trading edges with the other ranks every few steps.
 *   SAMPLED   some windows, where a full check would take too long. */
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "core/memory.h"
#include "driver/status.h"
#include "driver/team.h"
#include "problems/random.h"
#include "problems/stencil_problem.h"

/* In cell updates per rank. Each is about a second of one core. */
static const double FULL_BUDGET = 3e9, SAMPLE_BUDGET = 2e9;
/* However much rounding could explain in theory, `close` never means further off than this part of
 * the largest value. */
static const double LOOSEST = 0.01;
enum { LOCKSTEP_HALO = 4, FEWEST_SAMPLES = 4, MOST_SAMPLES = 256 };

struct plan {
    enum { TILED, LOCKSTEP, SAMPLED } method;
    int64_t window[AXES];
    int64_t halo; /* cells held around a window */
};

struct tally {
    const struct job *job;
    const struct stencil *stencil;
    double compared, differing, max_error;
    int64_t first_wrong;
    float got, wanted; /* at first_wrong, */
    double limit;      /* and the error allowed there */
    bool unsettled;    /* the run claimed to have converged, and the reference has not */
};

static struct box cone_of(const struct array *grid, struct box window, int64_t steps)
{
    if (!box_volume(window))
        return window;
    return box_meet(box_grow(window, AXES, steps), box_whole(grid->shape));
}

/* The most cells that a window and its halo can have. */
static double widest_cone(const struct array *grid, const struct plan *plan)
{
    double cells = 1;
    for (int axis = 0; axis < AXES; axis++)
        cells *= (double)min64(plan->window[axis] + 2 * plan->halo, grid->shape[axis]);
    return cells;
}

/* The method depends on nothing that differs between ranks. */
static struct plan choose_plan(const struct job *job)
{
    const struct array *grid = &job->task.array[NOW];
    const int64_t steps = job->task.steps;
    const double share = (double)box_volume(box_whole(grid->shape)) / job->task.ranks;

    const int64_t edge = min64(max64(32, steps / 2), 128);
    const struct plan sampled = {SAMPLED, {edge, edge, edge}, steps};
    if (job->check == CHECK_MODE_OFF) /* only a cell that is not finite is looked into */
        return sampled;
    if (job->check == CHECK_MODE_AUTO && share * (double)steps > FULL_BUDGET &&
        widest_cone(grid, &sampled) < share)
        return sampled;

    const int64_t tile = grid->dims == 2 ? 768 : 192;
    if (steps <= tile / 16)
        return (struct plan){TILED, {tile, tile, tile}, steps};

    struct plan lockstep = {LOCKSTEP, {0}, LOCKSTEP_HALO};
    for (int axis = 0; axis < AXES; axis++)
        lockstep.window[axis] = box_extent(grid->own, axis);
    return lockstep;
}

double stencil_check_bytes(const struct job *job)
{
    const struct array *grid = &job->task.array[NOW];
    struct plan plan = choose_plan(job);
    for (int axis = 0; axis < AXES; axis++) /* a window lies within the share */
        plan.window[axis] = min64(plan.window[axis], box_extent(grid->own, axis));
    return 2 * sizeof(float) * widest_cone(grid, &plan);
}

static void step_box(const struct tally *tally, struct array grid[2], struct box box)
{
    const int64_t stride[AXES] = {1, array_stride(grid, Y), array_stride(grid, Z)};
    const int64_t x = box.lo[X], count = box_extent(box, X);
#pragma omp parallel for collapse(2)                                                               \
    num_threads(tally->job->helpers) if (box_volume(box) > CHUNK_CELLS)
    for (int64_t z = box.lo[Z]; z < box.hi[Z]; z++)
        for (int64_t y = box.lo[Y]; y < box.hi[Y]; y++)
            tally->stencil->step_row(array_at(&grid[NOW], x, y, z), array_at(&grid[NEXT], x, y, z),
                                     count, stride, tally->job->task.parameter);
    const struct array older = grid[NOW];
    grid[NOW] = grid[NEXT];
    grid[NEXT] = older;
}

/* Each step needs, and leaves valid, one layer less of the halo. */
static void recompute(const struct tally *tally, struct array grid[2], int64_t halo)
{
    for (int64_t left = tally->job->task.steps; left > 0;) {
        for (int64_t layers = min64(halo, left) - 1; layers >= 0; layers--, left--)
            step_box(tally, grid, box_meet(cone_of(grid, grid->own, layers), interior_of(grid)));
        if (left)
            team.operations->move(&grid[NOW], &grid[NOW]);
    }
}

static bool same_bits(float a, float b)
{
    return a == b && !signbit(a) == !signbit(b);
}

static void compare(struct tally *tally, const struct array *reference, double allowed)
{
    const struct array result = array_on_host(tally->job->task.array[NOW]);
    const struct box window = reference->own;
    FOR_ROWS (window, y, z) {
        const float *got = array_at(&result, window.lo[X], y, z);
        const float *wanted = array_at(reference, window.lo[X], y, z);
        for (int64_t x = 0; x < window.hi[X] - window.lo[X]; x++) {
            if (same_bits(got[x], wanted[x]) && isfinite(got[x]))
                continue;
            const double error = fabs((double)got[x] - (double)wanted[x]);
            const int64_t index = cell_index(result.shape, window.lo[X] + x, y, z);
            tally->differing++;
            tally->max_error = isnan(error) ? INFINITY : fmax(tally->max_error, error);
            if ((isfinite(error) && error <= allowed) || index > tally->first_wrong)
                continue;
            tally->first_wrong = index;
            tally->got = got[x];
            tally->wanted = wanted[x];
            tally->limit = allowed;
        }
    }
    tally->compared += (double)box_volume(window);
}

/* `grid` has the reference's last two steps. */
static void judge(struct tally *tally, const struct array grid[2])
{
    const struct job *job = tally->job;
    double allowed = -1; /* bits must match */
    if (!job->variant->exact) {
        const double largest = fmax(job->magnitude, scan_own_cells(grid, job->helpers).magnitude);
        allowed = fmin(tally->stencil->rounding_bound(job), LOOSEST * largest + FLT_MIN);
    }
    compare(tally, &grid[NOW], allowed);
    if (job->ending.converged &&
        largest_change(grid, job->helpers) >= job_tolerance(job) + 2 * fmax(allowed, 0))
        tally->unsettled = true;
}

static int check_window(struct tally *tally, const struct plan *plan, struct box window)
{
    const struct job *job = tally->job;
    struct array grid[2];
    for (int i = 0; i < 2; i++) {
        grid[i] = array_whole(FLOAT32, job->problem->dims, job->task.size);
        grid[i].own = window;
        grid[i].held = cone_of(&grid[i], window, plan->halo);
        grid[i].data = pl_allocate(array_bytes(&grid[i]), i);
    }
    int status = grid[NOW].data && grid[NEXT].data
                     ? job_load(job, NOW, &grid[NOW], grid[NOW].held)
                     : fail(FAILED, "no memory left for the check, which needs %s",
                            bytes_label(2.0 * (double)array_bytes(grid)).text);
    if (plan->method == LOCKSTEP)
        status = agree(status);
    if (status == DONE) {
        pl_array_copy(&grid[NEXT], &grid[NOW], grid[NOW].held, job->helpers);
        recompute(tally, grid, plan->halo);
        judge(tally, grid);
    }
    pl_release(grid[NOW].data);
    pl_release(grid[NEXT].data);
    return status;
}

/* Sample `i` from a lattice of windows over the share. Two opposite corners come first: between
 * them they touch every edge of the grid and every seam with another rank. Next is the place where
 * the input is steepest, since on flat input even doing nothing is right. After that, places
 * anywhere alternate with places on a face. */
static struct box sample(const struct job *job, const struct plan *plan, int i)
{
    struct box window = job->task.array[NOW].own;
    const uint64_t dice =
        random_bits(random_key(job->seed, STREAM_WINDOWS) + (uint64_t)team.rank, i);
    for (int axis = 0; axis < AXES; axis++) {
        const int64_t parts = ceil_div(box_extent(window, axis), plan->window[axis]);
        int64_t part = (int64_t)(random_bits(dice, axis) % (uint64_t)parts);
        if (i < 2) {
            part = i * (parts - 1);
        } else if (i == 2 && job->liveliest != NO_CELL) {
            const int64_t at = cell_box(job->task.size, job->liveliest).lo[axis];
            for (part = 0; box_cut(window, axis, parts, part).hi[axis] <= at;)
                part++;
        } else if (i % 2 == 0 && (int)(dice / 2 % AXES) == axis) {
            part = dice % 2 ? parts - 1 : 0;
        }
        window = box_cut(window, axis, parts, part);
    }
    return window;
}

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
        seen[i] = sample(job, plan, i);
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
