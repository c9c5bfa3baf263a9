/* Matmul as the driver sees it. */
#include <inttypes.h>
#include <math.h>

#include "driver/status.h"
#include "problems/matmul/check.h"
#include "problems/random.h"

static void make_random(const struct job *job, int array, const int64_t at[AXES], int64_t count,
                        void *cells)
{
    const uint64_t key = random_key(job->seed, array);
    const int64_t first = at[X] + at[Y] * job->task.array[array].shape[X];
    for (int64_t i = 0; i < count; i++)
        ((double *)cells)[i] = random_double(key, first + i);
}

static void make_integers(const struct job *job, int array, const int64_t at[AXES], int64_t count,
                          void *cells)
{
    double *element = cells;
    make_random(job, array, at, count, cells);
    for (int64_t i = 0; i < count; i++)
        element[i] = floor(19 * element[i]) - 9;
}

/* Terms cancel, and a large element of C cannot hide an error in a small one. */
static void make_scaled(const struct job *job, int array, const int64_t at[AXES], int64_t count,
                        void *cells)
{
    double *element = cells;
    make_random(job, array, at, count, cells);
    for (int64_t i = 0; i < count; i++) {
        const uint64_t dice = random_bits(job->seed + array, array == MATRIX_A ? at[X] + i : at[Y]);
        element[i] = ldexp(2 * element[i] - 1, (int)(dice % 201) - 100);
    }
}

static int size_from_files(struct job *job)
{
    const struct npy_file *a = &job->files[MATRIX_A], *b = &job->files[MATRIX_B];
    if (job_expect_dims(job, MATRIX_A, 2, "(m, k)") || job_expect_dims(job, MATRIX_B, 2, "(k, n)"))
        return BAD_INPUT;
    if (a->header.shape[1] != b->header.shape[0])
        return fail(BAD_INPUT,
                    "the inner sizes disagree: %s has shape %s and %s has shape %s, but matmul "
                    "needs (m, k) and (k, n)",
                    a->path, npy_shape_label(&a->header).text, b->path,
                    npy_shape_label(&b->header).text);
    job->task.size[SIZE_M] = a->header.shape[0];
    job->task.size[SIZE_N] = b->header.shape[1];
    job->task.size[SIZE_K] = a->header.shape[1];
    return DONE;
}

static struct work work(const struct job *job)
{
    const int64_t *size = job->task.size;
    const double m = (double)size[SIZE_M], n = (double)size[SIZE_N], k = (double)size[SIZE_K];
    return (struct work){2 * m * n * k / 1e9, 2 * m * n * k,
                         (m * k + k * n + 2 * m * n) * sizeof(double)};
}

static const struct init inits[] = {
    {"random", "uniform in [0, 1)", make_random},
    {"integers", "from -9 to 9, so that any order of adding gives the same bits", make_integers},
    {"scaled", "of both signs; A's rows and B's columns range from 2^-100 to 2^100", make_scaled},
    {0},
};

static const struct trial awkward[] = {
    /* Sizes of 1, and fewer columns than workers. */
    {{1, 1, 1}, 0, "random"},
    {{1, 9, 40}, 0, "random"},
    {{37, 1, 2}, 0, "random"},
    {{11, 13, 1}, 0, "random"},
    {{7, 5, 3}, 0, "random"},
    /* Around the sizes of vectors, tiles and panels. */
    {{24, 8, 16}, 0, "integers"},
    {{49, 47, 33}, 0, "scaled"},
    {{128, 64, 48}, 0, "random"},
    {{130, 129, 70}, 0, "random"},
    {{253, 19, 401}, 0, "scaled"},
    /* Long and thin: past a panel, and past the size of a buffered message. */
    {{20011, 3, 2}, 0, "random"},
    {{2, 20011, 3}, 0, "random"},
    {{3, 2, 20011}, 0, "random"},
    {{0}, 0, NULL},
};

const struct problem matmul_problem = {
    .name = "matmul",
    .summary = "the product of two matrices of doubles",
    .unit = "GFLOP/s",
    .size_form = "MxNxK",
    .dims = 3,
    .size = {1024, 1024, 1024},
    .steps = NO_STEPS,
    .operand = "size",
    .inits = inits,
    .awkward = awkward,
    .inputs = 2,
    .result = MATRIX_C,
    .declare = matmul_declare,
    .size_from_files = size_from_files,
    .work = work,
    .inspect_input = matmul_inspect_input,
    .check = matmul_check,
    .check_bytes = matmul_check_bytes,
};
