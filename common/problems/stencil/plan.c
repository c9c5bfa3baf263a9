/* Which windows of a stencil result are checked. The method depends on nothing that differs between
 * ranks. Costs are counted in cell updates of one core, so that they do not depend on a clock. */
#include <math.h>

#include "problems/random.h"
#include "problems/stencil/checker.h"

#pragma weak pl_free_gpu_bytes
#pragma weak pl_ranks_on_gpu

static const double HALF_A_SECOND = 7e8; /* of the plain loop, in cache */
enum { LOCKSTEP_HALO = 4, LONGEST_SHORT_RUN = 96 };
enum { STEP_OVERHEAD = 10000 }; /* of a barrier or a round of messages */
enum { LARGE_SHARE = 1 << 27 }; /* cells; memory may be too scarce for two more copies */

static double share_of(const struct instance *instance)
{
    return (double)box_volume(box_whole(instance->task.size)) / instance->task.ranks;
}

/* The most cells that a window and that much halo can have. */
static double widest_cone(const struct instance *instance, const struct plan *plan, int64_t halo)
{
    double cells = 1;
    for (int axis = 0; axis < AXES; axis++)
        cells *= (double)min64(plan->window[axis] + 2 * halo, instance->task.size[axis]);
    return cells;
}

/* Taking that many cells through the steps. Threads share only large boxes, which no longer fit
 * the cache, so each goes at a third of the speed. Making the input costs about two steps. */
static double cost_of(const struct instance *instance, double cells, int64_t steps)
{
    const double speed = cells <= CHUNK_CELLS ? 1 : instance->threads / 3.0;
    return (cells / speed + STEP_OVERHEAD) * (double)(steps + 2);
}

static struct plan lockstep(const struct instance *instance, int64_t halo)
{
    struct plan plan = {LOCKSTEP, {0}, halo};
    for (int axis = 0; axis < AXES; axis++)
        plan.window[axis] = box_extent(instance->task.array[NOW].own, axis);
    return plan;
}

/* Among ranks, the cones of a long run would be the whole grid. So they go in lockstep. Each round
 * copies the share to the GPU and back, so the halo is a good part of the thinnest share. */
static struct plan gpu_plan(const struct instance *instance, int64_t steps)
{
    const struct array *grid = &instance->task.array[NOW];
    const int64_t huge = grid->dims == 2 ? 16384 : 1024;
    if (instance->task.ranks == 1)
        return (struct plan){TILED, {huge, huge, huge}, steps, true};
    int64_t halo = steps;
    for (int axis = 0; axis < AXES; axis++)
        if (box_volume(grid->own) && box_extent(grid->own, axis) < grid->shape[axis])
            halo = min64(halo, max64(LOCKSTEP_HALO, box_extent(grid->own, axis) / 4));
    struct plan plan = lockstep(instance, (int64_t)team_min(instance->team, (double)halo));
    plan.on_gpu = true;
    return plan;
}

static struct plan full_plan(const struct instance *instance, int64_t steps)
{
    if (pl_free_gpu_bytes && !is_sequential(instance->backend) && steps > 0) {
        const struct plan plan = gpu_plan(instance, steps);
        const double room = pl_free_gpu_bytes() / (pl_ranks_on_gpu ? pl_ranks_on_gpu() : 1);
        const bool fits = 2.5 * sizeof(float) * widest_cone(instance, &plan, plan.halo) < room;
        if (team_min(instance->team, fits) > 0)
            return plan;
    }
    const int64_t tile = instance->task.array[NOW].dims == 2 ? 768 : 192;
    return steps <= tile / 16 ? (struct plan){TILED, {tile, tile, tile}, steps}
                              : lockstep(instance, LOCKSTEP_HALO);
}

/* `seconds` is the time of the run. A slow run can afford a slow check. */
static struct plan plan_for(const struct instance *instance, int64_t steps, double seconds)
{
    const int64_t edge = min64(max64(32, steps / 2), 128);
    struct plan sampled = {SAMPLED, {edge, edge, edge}, steps};
    if (instance->check == CHECK_MODE_OFF) /* only a cell that is not finite is looked into */
        return sampled;

    const struct plan full = full_plan(instance, steps);
    const double share = share_of(instance);
    const double budget = HALF_A_SECOND * (share > LARGE_SHARE ? 1 : fmax(1, seconds));
    const double cost = full.method == TILED ? share * (double)steps / instance->threads
                                             : cost_of(instance, share, steps);
    if (instance->check == CHECK_MODE_FULL || full.on_gpu || cost <= budget ||
        !box_volume(interior_of(&instance->task.array[NOW])))
        return full;

    const double each = cost_of(instance, widest_cone(instance, &sampled, steps / 2), steps);
    sampled.samples = (int)fmin(budget / each, MOST_SAMPLES);
    if (sampled.samples < FEWEST_SAMPLES || widest_cone(instance, &sampled, steps) >= share)
        return (struct plan){MODES};
    return sampled;
}

struct plan pl_choose_plan(const struct instance *instance)
{
    return plan_for(instance, instance->task.steps, instance->ending.seconds);
}

struct plan pl_full_plan(const struct instance *instance)
{
    return full_plan(instance, instance->task.steps);
}

/* Long enough for several passes of a tuned variant, if windows can check that. */
int64_t pl_stencil_short_run(const struct instance *instance)
{
    if (plan_for(instance, instance->task.steps, 0).method != MODES)
        return 0;
    int64_t steps = min64(LONGEST_SHORT_RUN, ceil_div(instance->task.steps, 4));
    while (steps > 1 && plan_for(instance, steps, 0).method == MODES)
        steps /= 2;
    return steps;
}

/* The run's time is not known yet, so this allows for the longest. */
double pl_stencil_check_bytes(const struct instance *instance)
{
    const struct array *grid = &instance->task.array[NOW];
    struct plan plan = plan_for(instance, instance->task.steps, INFINITY);
    if (plan.method == MODES)
        plan = plan_for(instance, pl_stencil_short_run(instance), 0);
    for (int axis = 0; axis < AXES; axis++) /* a window lies within the share */
        plan.window[axis] = min64(plan.window[axis], box_extent(grid->own, axis));
    return 2 * sizeof(float) * widest_cone(instance, &plan, plan.halo);
}

/* Sample `i` from a lattice of windows over the share. Two opposite corners come first: between
 * them they touch every edge of the grid and every seam with another rank. Next is the place where
 * the input is steepest, since on flat input even doing nothing is right. After that, places
 * anywhere alternate with places on a face. */
struct box pl_sample_window(const struct instance *instance, const struct plan *plan, int i)
{
    struct box window = instance->task.array[NOW].own;
    const int64_t steepest = instance->task.state[STEEPEST].integer;
    const uint64_t dice = random_bits(
        random_key(instance->task.seed, STREAM_WINDOWS) + (uint64_t)instance->team->rank, i);
    for (int axis = 0; axis < AXES; axis++) {
        const int64_t parts = ceil_div(box_extent(window, axis), plan->window[axis]);
        int64_t part = (int64_t)(random_bits(dice, axis) % (uint64_t)parts);
        if (i < 2) {
            part = i * (parts - 1);
        } else if (i == 2 && steepest != NO_CELL) {
            const int64_t at = pl_cell_at(instance->task.size, steepest).lo[axis];
            for (part = 0; box_cut(window, axis, parts, part).hi[axis] <= at;)
                part++;
        } else if (i % 2 == 0 && (int)(dice / 2 % AXES) == axis) {
            part = dice % 2 ? parts - 1 : 0;
        }
        window = box_cut(window, axis, parts, part);
    }
    return window;
}
