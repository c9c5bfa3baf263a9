/* Jacobi as the driver sees it. */
#include <float.h>
#include <math.h>

#include "problems/jacobi/jacobi.h"
#include "problems/stencil_problem.h"

/* x^2 + y^2 - 2z^2 is harmonic, and a quadratic's second differences are exact. So with it on the
 * shell, the sweeps converge to it everywhere, with no discretisation error. */
static void make_harmonic(const struct job *job, int array, const int64_t at[AXES], int64_t count,
                          void *cells)
{
    (void)array;
    const int64_t *size = job->task.size;
    const double longest = (double)max64(2, max64(size[X], max64(size[Y], size[Z]))) - 1;
    const double y = (double)at[Y] / longest, z = (double)at[Z] / longest;
    const bool on_face = at[Y] == 0 || at[Y] == size[Y] - 1 || at[Z] == 0 || at[Z] == size[Z] - 1;
    for (int64_t i = 0; i < count; i++) {
        const double x = (double)(at[X] + i) / longest;
        const bool on_shell = on_face || at[X] + i == 0 || at[X] + i == size[X] - 1;
        ((float *)cells)[i] = on_shell ? (float)(x * x + y * y - 2 * z * z) : 0;
    }
}

static void declare(struct task *task)
{
    stencil_declare(task, 3);
}

static struct work work(const struct job *job)
{
    return stencil_work(job, 6);
}

static void step_row(const float *now, float *next, int64_t count, const int64_t stride[AXES],
                     const double *parameter)
{
    relax_row(now, next, count, stride[Y], stride[Z], (float)parameter[WEIGHT]);
}

/* The most that a sweep can multiply the largest magnitude by. */
static double growth(const struct job *job)
{
    return 6 * fabs((double)weight_of(&job->task));
}

/* A sweep rounds six times, and may round its weight differently: 3.5 epsilons of its largest
 * result, for the variant and the reference alike. Later sweeps grow the errors as they do the
 * values. */
static double rounding_bound(const struct job *job)
{
    const double steps = (double)job->task.steps;
    return 7 * steps * pow(fmax(1, growth(job)), steps) *
           (FLT_EPSILON * job->magnitude + FLT_TRUE_MIN);
}

static int check(const struct job *job, struct verdict *verdict)
{
    struct stencil stencil = {step_row, rounding_bound};
    if (growth(job) > 1 + FLT_EPSILON)
        stencil.why_it_grows =
            label("A weight of %g can grow values %.3gx a sweep; up to 1/6 is stable",
                  job->task.parameter[WEIGHT], growth(job));
    return stencil_check(job, &stencil, verdict);
}

static const struct init inits[] = {
    INIT_RANDOM,
    {"harmonic", "x^2 + y^2 - 2z^2 on the shell and 0 inside; converges to that", make_harmonic},
    INIT_SINE,
    INIT_TINY,
    {0},
};

static const struct trial awkward[] = {
    /* Little or no interior, and fewer planes than workers. */
    {{1, 1, 1}, 2, "random"},
    {{2, 9, 5}, 1, "random"},
    {{7, 5, 2}, 2, "random"},
    {{3, 3, 3}, 3, "random"},
    {{19, 18, 3}, 5, "random"},
    {{3, 17, 20}, 5, "random"},
    {{70, 3, 11}, 9, "random"},
    /* Primes, with no sweeps, one, a few, and more than the grid is wide. */
    {{13, 11, 7}, 0, "random"},
    {{13, 11, 7}, 1, "random"},
    {{37, 23, 19}, 7, "random", {0.8}},
    {{11, 13, 17}, 30, "harmonic"},
    /* Around the sizes of vectors, blocks and columns. */
    {{33, 31, 32}, 4, "random", {-0.15}},
    {{64, 41, 9}, 8, "random"},
    {{65, 83, 21}, 11, "random"},
    {{124, 80, 13}, 9, "random"},
    {{523, 37, 10}, 17, "random"},
    /* Long and thin: past launch limits, and past the size of a buffered message. */
    {{3, 4, 66001}, 2, "random"},
    {{3, 66001, 4}, 2, "random"},
    {{67, 43, 6}, 5, "tiny"},
    {{0}, 0, NULL},
};

static const struct stop_rule until_settled = {TOLERANCE, 50, stencil_last_change};

const struct problem jacobi_problem = {
    .name = "jacobi",
    .summary = "7-point Jacobi sweeps on a 3-D grid of floats",
    .unit = "GCell/s",
    .size_form = "NXxNYxNZ",
    .dims = 3,
    .size = {256, 256, 256},
    .steps = 20,
    .operand = "steps",
    .inits = inits,
    .awkward = awkward,
    .parameters =
        {
            [WEIGHT] = {"weight", "of the sum of the neighbours, such as 0.8 (1/6)", 1.0 / 6,
                        -FLT_MAX, FLT_MAX},
            [TOLERANCE] = {"tolerance",
                           "stop once no cell changes this much in a sweep; --steps is the cap", 0,
                           0, FLT_MAX},
        },
    .stop_rule = &until_settled,
    .inputs = 1,
    .result = NOW,
    .declare = declare,
    .size_from_files = stencil_size_from_files,
    .work = work,
    .inspect_input = stencil_inspect_input,
    .check = check,
    .check_bytes = stencil_check_bytes,
};
