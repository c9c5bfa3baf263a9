/* Diffusion as the driver sees it. */
#include <float.h>

#include "problems/diffusion/diffusion.h"
#include "problems/stencil_problem.h"

__extension__ typedef __int128 wide; /* squares of 64-bit coordinates */

static void make_ink(const struct job *job, int array, const int64_t at[AXES], int64_t count,
                     void *cells)
{
    (void)array;
    const int64_t nx = job->task.size[X], radius = (nx + job->task.size[Y]) / 8;
    const wide room = (wide)radius * radius - (wide)at[Y] * at[Y];
    for (int64_t i = 0; i < count; i++) {
        const int64_t dx = at[X] + i - nx / 2;
        ((float *)cells)[i] = (wide)dx * dx < room ? 1 : 0;
    }
}

static void declare(struct task *task)
{
    stencil_declare(task, 2);
}

static struct work work(const struct job *job)
{
    return stencil_work(job, 5);
}

static void step_row(const float *now, float *next, int64_t count, const int64_t stride[AXES],
                     const double *parameter)
{
    (void)parameter;
    const int64_t row = stride[Y];
#pragma omp simd
    for (int64_t x = 0; x < count; x++)
        next[x] = diffuse(&now[x], row);
}

/* A step rounds five times, and may round its 0.2 differently: at most 3 epsilons of the largest
 * input, for the variant and for the reference alike. Taking a mean never enlarges earlier errors,
 * so they only add up. Among subnormals, errors are absolute instead. */
static double rounding_bound(const struct job *job)
{
    return 6 * (double)job->task.steps * (FLT_EPSILON * job->magnitude + FLT_TRUE_MIN);
}

static int check(const struct job *job, struct verdict *verdict)
{
    static const struct stencil stencil = {step_row, rounding_bound};
    return stencil_check(job, &stencil, verdict);
}

static const struct init inits[] = {
    {"ink", "a half disc of ones on the top edge; its zeros hide mistakes", make_ink},
    INIT_RANDOM,
    INIT_SINE,
    INIT_TINY,
    {0},
};

static const struct trial awkward[] = {
    /* Little or no interior, and fewer rows than workers. */
    {{1, 1, 1}, 2, "random"},
    {{2, 2, 1}, 1, "random"},
    {{3, 3, 1}, 3, "random"},
    {{1, 9, 1}, 2, "random"},
    {{9, 2, 1}, 2, "random"},
    {{40, 3, 1}, 5, "random"},
    {{3, 41, 1}, 5, "random"},
    /* Primes, with no steps, one, a few, and more than the grid is wide. */
    {{37, 23, 1}, 0, "random"},
    {{37, 23, 1}, 1, "random"},
    {{37, 23, 1}, 7, "random"},
    {{23, 37, 1}, 50, "random"},
    /* Around the widths of vectors, blocks and strips. */
    {{31, 33, 1}, 4, "random"},
    {{64, 64, 1}, 20, "ink"},
    {{65, 63, 1}, 9, "random"},
    {{191, 17, 1}, 13, "random"},
    {{192, 9, 1}, 12, "random"},
    {{193, 50, 1}, 23, "random"},
    {{257, 255, 1}, 33, "random"},
    {{362, 131, 1}, 27, "random"},
    {{767, 35, 1}, 32, "random"},
    {{1543, 71, 1}, 67, "random"},
    /* Long and thin: past launch limits, and past the size of a buffered message. */
    {{5, 66001, 1}, 2, "random"},
    {{66001, 8, 1}, 2, "random"},
    {{211, 29, 1}, 6, "tiny"},
    {{0}, 0, NULL},
};

const struct problem diffusion_problem = {
    .name = "diffusion",
    .summary = "5-point diffusion on a 2-D grid of floats",
    .unit = "GCell/s",
    .size_form = "NXxNY",
    .dims = 2,
    .size = {8192, 8192, 1},
    .steps = 20,
    .operand = "steps",
    .inits = inits,
    .awkward = awkward,
    .inputs = 1,
    .result = NOW,
    .declare = declare,
    .size_from_files = stencil_size_from_files,
    .work = work,
    .inspect_input = stencil_inspect_input,
    .check = check,
    .check_bytes = stencil_check_bytes,
};
