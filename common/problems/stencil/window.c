/* Recomputing one window of a stencil result, and comparing the two. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "core/memory.h"
#include "problems/stencil/change.h"
#include "problems/stencil/checker.h"

#pragma weak pl_step_on_gpu

/* However much rounding could explain in theory, `close` never means further off than this part of
 * the largest value. */
static const double LOOSEST = 0.01;

static void step_box(const struct checker *c, struct array grid[2], struct box box)
{
    const int64_t stride[AXES] = {1, array_stride(grid, Y), array_stride(grid, Z)};
    const int64_t x = box.lo[X], count = box_extent(box, X);
    const struct instance *in = c->instance;
#pragma omp parallel for collapse(2) num_threads(in->threads) if (box_volume(box) > CHUNK_CELLS)
    for (int64_t z = box.lo[Z]; z < box.hi[Z]; z++)
        for (int64_t y = box.lo[Y]; y < box.hi[Y]; y++)
            c->stencil->step_row(array_at(&grid[NOW], x, y, z), array_at(&grid[NEXT], x, y, z),
                                 count, stride, in->task.parameter);
    const struct array older = grid[NOW];
    grid[NOW] = grid[NEXT];
    grid[NEXT] = older;
}

/* Each step needs, and leaves valid, one layer less of the halo. */
static void recompute(const struct checker *c, struct array grid[2])
{
    const struct team *team = c->instance->team;
    pl_array_copy(&grid[NEXT], &grid[NOW], grid[NOW].held, c->instance->threads);
    for (int64_t left = c->instance->task.steps; left > 0;) {
        for (int64_t layers = min64(c->plan.halo, left) - 1; layers >= 0; layers--, left--)
            step_box(c, grid, box_meet(cone_of(grid, grid->own, layers), interior_of(grid)));
        if (left)
            team->move(team, &grid[NOW], &grid[NOW]);
    }
}

static bool are_equal(const struct array *a, const struct array *b, struct box box)
{
    FOR_ROWS (box, y, z)
        if (memcmp(array_at(a, box.lo[X], y, z), array_at(b, box.lo[X], y, z),
                   box_extent(box, X) * sizeof(float)) != 0)
            return false;
    return true;
}

/* The GPU's plain kernel is held to the sequential loop: that repeats its last step, and must get
 * the same bits in every cell. NaNs are the exception, since a GPU makes other ones. */
static bool agrees_with_cpu(const struct checker *c, const struct array grid[2])
{
    enum { PIECE = 1024 };
    const int64_t stride[AXES] = {1, array_stride(grid, Y), array_stride(grid, Z)};
    const struct box box = box_meet(grid->own, interior_of(grid));
    const struct instance *in = c->instance;
    bool same = true;
#pragma omp parallel for collapse(2) num_threads(in->threads) reduction(&& : same)
    for (int64_t z = box.lo[Z]; z < box.hi[Z]; z++)
        for (int64_t y = box.lo[Y]; y < box.hi[Y]; y++)
            for (int64_t x = box.lo[X]; x < box.hi[X]; x += PIECE) {
                const int64_t count = min64(PIECE, box.hi[X] - x);
                const float *got = array_at(&grid[NOW], x, y, z);
                float wanted[PIECE];
                c->stencil->step_row(array_at(&grid[NEXT], x, y, z), wanted, count, stride,
                                     in->task.parameter);
                for (int64_t i = 0; i < count; i++)
                    same &= isnan(got[i])
                                ? isnan(wanted[i]) != 0
                                : got[i] == wanted[i] && !signbit(got[i]) == !signbit(wanted[i]);
            }
    return same;
}

static int recompute_on_gpu(const struct checker *c, struct array grid[2])
{
    const struct stencil *stencil = c->stencil;
    const struct team *team = c->plan.method == LOCKSTEP ? c->instance->team : &pl_alone;
    struct plain_steps work = {.dims = grid->dims, stencil->terms, stencil->weight};
    for (int axis = 0; axis < AXES; axis++) {
        work.shape[axis] = box_extent(grid->held, axis);
        for (int i = 0; i < stencil->terms; i++)
            work.offset[i] += stencil->at[i][axis] * array_stride(grid, axis);
    }
    for (int64_t left = c->instance->task.steps; left > 0;) {
        left -= work.steps = min64(c->plan.halo, left);
        const char *fault =
            box_volume(grid->held) ? pl_step_on_gpu(&work, grid[NOW].data, grid[NEXT].data) : NULL;
        if (pl_team_agree(team,
                          fault ? fail(FAILED, "the check failed on the GPU: %s", fault) : DONE))
            return FAILED;
        if (left)
            team->move(team, &grid[NOW], &grid[NOW]);
    }
    const bool same = agrees_with_cpu(c, grid);
    return pl_team_agree(team,
                         same ? DONE : fail(FAILED, "the check's GPU kernel differs from the CPU"));
}

/* `grid` has the reference's last two steps. */
static void judge(struct checker *c, const struct array grid[2])
{
    const struct instance *in = c->instance;
    const struct scan scan = pl_scan_own_cells(grid, in->threads);
    const double largest = fmax(in->task.state[MAGNITUDE].real, scan.magnitude);
    const double limit =
        in->variant->exact ? EVERY_BIT : fmin(pl_rounding_bound(c), LOOSEST * largest + FLT_MIN);
    pl_tally_box(&c->tally, &grid[NOW], limit, scan.first_not_finite);
    if (in->ending.converged &&
        pl_largest_change(grid, in->threads) >= stop_tolerance(in) + 2 * fmax(limit, 0))
        c->unsettled = true;
}

int pl_check_window(struct checker *c, struct box window)
{
    struct array grid[2];
    for (int i = 0; i < 2; i++) {
        grid[i] = c->tally.result;
        grid[i].own = window;
        grid[i].held = cone_of(&grid[i], window, c->plan.halo);
        grid[i].data = pl_allocate(array_bytes(&grid[i]), i);
    }
    int status = grid[NOW].data && grid[NEXT].data
                     ? pl_load_box(c->instance, NOW, &grid[NOW], grid[NOW].held)
                     : fail(FAILED, "no memory left for the check, which needs %s",
                            pl_bytes_label(2.0 * (double)array_bytes(grid)).text);
    if (c->plan.method == LOCKSTEP)
        status = pl_team_agree(c->instance->team, status);
    if (status == DONE) {
        c->changed = c->changed || !are_equal(&c->tally.result, &grid[NOW], window);
        if (c->plan.on_gpu)
            status = recompute_on_gpu(c, grid);
        else
            recompute(c, grid);
    }
    if (status == DONE)
        judge(c, grid);
    pl_release(grid[NOW].data);
    pl_release(grid[NEXT].data);
    return status;
}
