/* The cases of matmul. One is written KIND:MxNxK:FORM, where the form is N or T for each of A and
 * B, and then beta. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "shapes.h"

/* On a CPU. */
static const double MOST_ELEMENTS = 2e7, MOST_MULTIPLICATIONS = 4e9;

static const struct {
    const char *name;
    double m[2], n[2], k[2]; /* the least and the most */
} kinds[] = {
    {"tiny", {1, 32}, {1, 32}, {1, 32}},          {"square", {16, 1e4}}, /* n and k are near m */
    {"any", {1, 1e5}, {1, 1e5}, {1, 1e5}},        {"tall", {1e3, 1e6}, {2, 64}, {2, 64}},
    {"wide", {2, 64}, {1e3, 1e6}, {2, 64}},       {"long-k", {1, 128}, {1, 128}, {1e3, 1e6}},
    {"one-column", {10, 1e5}, {1, 1}, {10, 1e5}}, {"one-row", {1, 1}, {10, 1e5}, {10, 1e5}},
    {"outer", {10, 1e4}, {10, 1e4}, {1, 4}},      {"any", {10, 1e4}, {10, 1e4}, {10, 1e4}},
};

/* Half of the cases are parlab_matmul()'s C += A B, and the others have any form. */
static void draw(char *text, uint64_t dice, int64_t index)
{
    const __typeof__(*kinds) *kind = &kinds[index % (int64_t)(sizeof kinds / sizeof *kinds)];
    double m, n, k;
    do {
        dice = random_mix(dice);
        m = (double)any_magnitude(dice, 0, kind->m[0], kind->m[1]);
        n = (double)any_magnitude(dice, 1, kind->n[0] ? kind->n[0] : m / 1.5,
                                  kind->n[0] ? kind->n[1] : m * 1.5);
        k = (double)any_magnitude(dice, 2, kind->k[0] ? kind->k[0] : m / 1.5,
                                  kind->k[0] ? kind->k[1] : m * 1.5);
    } while (m * k + k * n + m * n > MOST_ELEMENTS * (double)device.scale ||
             m * n * k > MOST_MULTIPLICATIONS * pow((double)device.scale, 2));
    const uint64_t form = random_bits(dice, 3) % 2 ? random_bits(dice, 4) : 0;
    snprintf(text, LONGEST_CASE, "%s:%.0fx%.0fx%.0f:%c%c%c", kind->name, m, n, k, "NT"[form & 1],
             "NT"[form >> 1 & 1], "10"[form >> 2 & 1]);
}

struct arrays {
    struct product product;
    struct gemm_form form;
    double *first_c;
};

/* Multiples of 2^-10, so that every sum is exact, in any order. */
static double *random_matrix(int64_t count, uint64_t dice)
{
    double *values = host_memory(count * sizeof *values),
           *matrix = device.allocate(count * sizeof *values);
#pragma omp parallel for if (count > WORTH_THREADS)
    for (int64_t i = 0; i < count; i++)
        values[i] = (double)((int64_t)(random_bits(dice, i) >> 53) - 1024) / 1024;
    device.copy(matrix, values, count * sizeof *values);
    free(values);
    return matrix;
}

static bool open_trial(struct trial *trial, const char *text, uint64_t dice)
{
    int64_t size[3];
    char *rest = strchr(text, ':');
    for (int i = 0; i < 3; i++)
        if (!rest || *rest != ":xx"[i] || (size[i] = strtoll(rest + 1, &rest, 10)) < 1 ||
            size[i] > 1 << 29)
            return false;
    if (strlen(rest) != 4 || rest[0] != ':' || strspn(rest + 1, "NT") != 2 ||
        !strchr("01", rest[3]))
        return false;
    const int64_t m = size[0], n = size[1], k = size[2];
    const struct gemm_form form = {1, rest[3] == '1', rest[1] == 'T', rest[2] == 'T'};
    struct arrays *x = host_memory(sizeof *x);
    *x = (struct arrays){{m, n, k, random_matrix(m * k, dice), random_matrix(k * n, ~dice),
                          random_matrix(m * n, dice / 2), form.a_transposed ? k : m,
                          form.b_transposed ? n : k, m},
                         form,
                         random_matrix(m * n, dice / 2)};
    const double work = (double)m * (double)n * (double)k;
    *trial = (struct trial){work, 1 + (int64_t)(1e6 / (work + 1e3)), x->product.c, m * n, x};
    return true;
}

/* Only the check needs a known C. */
static void reset(const struct trial *trial, int64_t turn)
{
    const struct arrays *x = trial->arrays;
    if (turn == 0)
        device.copy(trial->result, x->first_c, trial->result_count * sizeof(double));
}

static void run(const struct trial *trial, enum side side)
{
    const struct arrays *x = trial->arrays;
    for (int64_t i = 0; i < trial->calls; i++)
        device.multiply(side, &x->product, &x->form);
}

static void close_trial(const struct trial *trial)
{
    struct arrays *x = trial->arrays;
    device.release((void *)x->product.a);
    device.release((void *)x->product.b);
    device.release(x->product.c);
    device.release(x->first_c);
    free(x);
}

const struct subject products = {
    "matmul", draw, open_trial, reset, run, close_trial, "mine:64x64x1000000:TN0"};
