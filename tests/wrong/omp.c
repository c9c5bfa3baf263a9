#include <float.h>
#include <math.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

#include "entries.h"
#include "problems/jacobi/jacobi.h"

static void run_with(struct task *task, float (*update)(const float *, int64_t), int rows_skipped)
{
    const int64_t nx = task->size[X], ny = task->size[Y];
    for (int64_t step = 0; step < task->steps; step++) {
        for (int64_t y = 1; y < ny - 1 - rows_skipped; y++)
            for (int64_t x = 1; x < nx - 1; x++)
                *(float *)array_at(&task->array[NEXT], x, y, 0) =
                    update(array_at(&task->array[NOW], x, y, 0), nx);
        swap_grids(task, 1);
    }
}

static float in_another_order(const float *cell, int64_t nx)
{
    return (float)(0.2 * (cell[nx] + cell[-nx] + (cell[1] + cell[-1]) + cell[0]));
}

static float flushed(const float *cell, int64_t nx)
{
    const float value = diffuse(cell, nx);
    return fabsf(value) < FLT_MIN ? 0 : value;
}

static double ten_million(const struct task *task)
{
    (void)task;
    return 1e7;
}

static void idle(struct task *task)
{
    (void)task;
}

static void lone_nan(struct task *task)
{
    *(float *)array_at(&task->array[NOW], task->size[X] / 2, task->size[Y] / 2, 0) = NAN;
}

static void with_nan(struct task *task)
{
    run_with(task, diffuse, 0);
    lone_nan(task);
}

static void last_row(struct task *task)
{
    run_with(task, diffuse, 1);
}

static void edge(struct task *task)
{
    run_with(task, diffuse, 0);
    *(float *)array_at(&task->array[NOW], task->size[X] - 1, task->size[Y] - 1, 0) += 1e-3f;
}

static void reordered(struct task *task)
{
    run_with(task, in_another_order, 0);
}

static void run_at_most(struct task *task, int64_t most)
{
    const int64_t steps = task->steps;
    task->steps = min64(steps, most);
    run_with(task, diffuse, 0);
    task->steps = steps;
}

/* These two are right in any short run. */
static void half_way(struct task *task)
{
    run_at_most(task, max64(200, task->steps / 2));
}

static void giving_up(struct task *task)
{
    run_at_most(task, 200);
}

static void flushing(struct task *task)
{
    run_with(task, flushed, 0);
}

/* Right the first time; after that it hopes that the old result is still there. */
static void tiring(struct task *task)
{
    static int runs;
    if (runs++ == 0)
        run_with(task, diffuse, 0);
}

static void slow(struct task *task)
{
    for (int64_t step = 0; step < task->steps; step++) {
        nanosleep(&(struct timespec){0, SLOW_STEP_NANOSECONDS}, NULL);
        swap_grids(task, 1);
    }
}

/* In double precision and another order. */
static void sweep_loosely(const struct task *task, int planes_skipped)
{
    const int64_t row = task->size[X], plane = row * task->size[Y];
    struct box box = own_interior(task);
    box.hi[Z] -= planes_skipped;
    FOR_ROWS (box, y, z)
        for (int64_t x = box.lo[X]; x < box.hi[X]; x++) {
            const float *c = array_at(&task->array[NOW], x, y, z);
            const double sum = (double)c[1] + c[-1] + c[row] + c[-row] + c[plane] + c[-plane];
            *(float *)array_at(&task->array[NEXT], x, y, z) =
                (float)(task->parameter[WEIGHT] * sum);
        }
}

static void jacobi_copying(struct task *task)
{
    for (int64_t step = 0; step < task->steps; step++) {
        sweep_loosely(task, 0);
        pl_array_copy(&task->array[NOW], &task->array[NEXT], task->array[NOW].own, 1);
    }
}

static void jacobi_forgetful(struct task *task)
{
    jacobi_copying(task);
    swap_grids(task, task->steps);
}

static void crashing(struct task *task)
{
    if (task->size[X] == 37)
        raise(SIGTERM);
    reordered(task);
}

static void stopping_at_40(struct task *task)
{
    struct task shorter = *task;
    shorter.steps = min64(task->steps, 40);
    reordered(&shorter);
    memcpy(task->array, shorter.array, sizeof task->array);
}

static void idle_when_large(struct task *task)
{
    if (task->size[X] * task->size[Y] <= INT64_C(4096) * 4096)
        reordered(task);
}

static void endless(struct task *task)
{
    for (volatile bool stays = task->size[X] == 37; stays;)
        ;
    reordered(task);
}

static void asleep(struct task *task)
{
    while (task->size[X] == 37)
        pause();
    reordered(task);
}

static void jacobi_last_plane(struct task *task)
{
    for (int64_t step = 0; step < task->steps; step++) {
        sweep_loosely(task, 1);
        swap_grids(task, 1);
    }
}

static const char *always(const struct task *task)
{
    (void)task;
    return "it is shy";
}

const struct registered_problem pl_problems[] = {REGISTERED(diffusion), REGISTERED(jacobi),
                                                 REGISTERED(sort),      REGISTERED(matmul),
                                                 REGISTERED(mpm),       {0}};

#define WRONG_MPM(name, function) WRONG_IN(mpm, name, .run = (function), .scratch = mpm_scratch)

const struct entry pl_registry[] = {
    WRONG("idle", .run = idle),
    WRONG("nan", .run = with_nan),
    WRONG("lone-nan", .run = lone_nan),
    WRONG("last-row", .run = last_row),
    WRONG("edge", .run = edge),
    WRONG("reordered", .run = reordered),
    WRONG("reordered-exact", .run = reordered, .exact = true),
    WRONG("half-way", .run = half_way),
    WRONG("giving-up", .run = giving_up),
    WRONG("flushing", .run = flushing, .exact = true),
    WRONG("tiring", .run = tiring),
    WRONG("slow", .run = slow),
    WRONG("refusing", .run = idle, .refuse = always),
    WRONG("crashing", .run = crashing),
    WRONG("forty", .run = stopping_at_40),
    WRONG("small-only", .run = idle_when_large),
    WRONG("endless", .run = endless),
    WRONG("asleep", .run = asleep),
    WRONG_IN(jacobi, "forgetful", .run = jacobi_forgetful),
    WRONG_IN(jacobi, "idle", .run = idle),
    WRONG_IN(jacobi, "copying", .run = jacobi_copying),
    WRONG_IN(jacobi, "last-plane", .run = jacobi_last_plane),
    WRONG_IN(sort, "idle", .run = idle),
    WRONG_IN(sort, "losing", .run = sort_losing_a_key),
    WRONG_IN(sort, "misplacing", .run = sort_misplacing_a_key),
    WRONG_IN(sort, "skipping", .run = sort_skipping_the_last),
    WRONG_IN(sort, "nan", .run = sort_writing_nan),
    WRONG_IN(sort, "unsigned", .run = sort_losing_signs),
    WRONG_IN(matmul, "idle", .run = idle),
    WRONG_IN(matmul, "one-off", .run = matmul_one_off,
             .knobs = {{"at", 0, 0, INT32_MAX}, {"by", 0, 0, INT32_MAX}}),
    WRONG_IN(matmul, "normwise", .run = matmul_one_off, .norm_error = ten_million,
             .knobs = {{"at", 0, 0, INT32_MAX}, {"by", 0, 0, INT32_MAX}}),
    WRONG_IN(matmul, "reversed-exact", .run = matmul_in_reverse, .exact = true),
    WRONG_IN(matmul, "reversed", .run = matmul_in_reverse),
    WRONG_IN(matmul, "floats", .run = matmul_in_floats),
    WRONG_IN(matmul, "skipping", .run = matmul_skipping_a_term),
    WRONG_IN(matmul, "erasing", .run = matmul_erasing_a),
    WRONG_IN(mpm, "idle", .run = idle),
    WRONG_MPM("floats", mpm_in_floats),
    WRONG_MPM("lost-update", mpm_losing_an_update),
    WRONG_MPM("lost-particle", mpm_losing_a_particle),
    WRONG_MPM("without-ids", mpm_forgetting_ids),
    WRONG_MPM("tiring", mpm_tiring),
    WRONG_MPM("pretending", mpm_pretending),
    {0},
};

static int lose_data(const struct probing *probing)
{
    struct point point = {"lossy", {8}, "GB/s", 1, .count = 1, .samples = {1}};
    pl_probe_summarise(&point);
    return pl_probe_record(probing, &point, false);
}

const struct probe *const pl_probes[] = {&(const struct probe){"lossy", "", lose_data}, NULL};
