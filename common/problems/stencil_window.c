/* Recomputing one window of a stencil result, and comparing the two. */
#include <float.h>
#include <math.h>

#include "core/memory.h"
#include "driver/status.h"
#include "driver/team.h"
#include "problems/stencil_checker.h"

/* However much rounding could explain in theory, `close` never means further off than this part of
 * the largest value. */
static const double LOOSEST = 0.01;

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

int check_window(struct tally *tally, const struct plan *plan, struct box window)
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
