/* The tuned matmul's kernel, on every instruction set: each path, in each form. */
#include <string.h>

#include "kernels/gemm/gemm.h"
#include "plain_product.h"

struct trial {
    int64_t m, n, k;
    struct gemm_form form;
    struct task task; /* for its instruction set and knobs */
};

/* Plans for a product that is larger by `spare` each way. Memory starts as NaN, and the plan must
 * stay inside what it asked for. */
static void multiply_into(const struct trial *t, int threads, int64_t spare, struct matrix a,
                          struct matrix b, struct matrix c)
{
    enum { GUARD = 4096 };
    struct task task = t->task;
    task.threads = threads;
    const struct product largest = {t->m + spare, t->n + spare, t->k + spare};
    struct arena size = {.measuring = true};
    pl_gemm_plan(&task, largest, &size);
    unsigned char *memory = aligned_alloc(CACHE_LINE, size.used + GUARD);
    EXPECT(memory);
    memset(memory, 0xff, size.used + GUARD);
    const struct gemm plan = pl_gemm_plan(&task, largest, &(struct arena){memory});
    pl_gemm_general(
        &plan,
        (struct product){t->m, t->n, t->k, a.at, b.at, c.at, a.leading, b.leading, c.leading},
        t->form);
    for (size_t i = 0; i < GUARD; i++)
        EXPECT(memory[size.used + i] == 0xff);
    free(memory);
}

static double element(struct matrix x, bool transposed, int64_t i, int64_t j)
{
    return transposed ? x.at[j + i * x.leading] : x.at[i + j * x.leading];
}

static struct matrix copy_of_matrix(struct matrix x)
{
    struct matrix copy = x;
    copy.memory = malloc(x.total * sizeof(double));
    EXPECT(copy.memory);
    memcpy(copy.memory, x.memory, x.total * sizeof(double));
    copy.at = copy.memory + (x.at - x.memory);
    return copy;
}

static void scale_all(struct matrix x, double by)
{
    for (int64_t i = 0; i < x.total; i++)
        x.memory[i] *= by;
}

static void try(const struct trial *t)
{
    const struct gemm_form f = t->form;
    CASE("%dx%dx%d, transposes %d %d, alpha %g, beta %g, %s, knobs %d %d %d", (int)t->m, (int)t->n,
         (int)t->k, f.a_transposed, f.b_transposed, f.alpha, f.beta, pl_isa_name(t->task.isa),
         t->task.knob[0], t->task.knob[1], t->task.knob[2]);
    struct operands x;
    x.a = f.a_transposed ? random_matrix(t->k, t->m) : random_matrix(t->m, t->k);
    x.b = f.b_transposed ? random_matrix(t->n, t->k) : random_matrix(t->k, t->n);
    x.c = random_matrix(t->m, t->n);
    const struct matrix wanted = copy_of_matrix(x.c);
    for (int64_t j = 0; j < t->n; j++)
        for (int64_t i = 0; i < t->m; i++) {
            double sum = 0, *c = &wanted.at[i + j * wanted.leading];
            for (int64_t l = 0; l < t->k; l++)
                sum += element(x.a, f.a_transposed, i, l) * element(x.b, f.b_transposed, l, j);
            *c = f.alpha * sum + f.beta * *c;
        }
    x.wanted = wanted.memory;
    scale_all(x.c, f.beta == 0 ? NAN : 1); /* these must not be read */
    scale_all(x.a, f.alpha == 0 ? NAN : 1);
    multiply_into(t, (int)roll(1, 3), 0, x.a, x.b, x.c);

    /* Thirds are rounded, so these bits show the order of the additions. */
    scale_all(x.a, 1.0 / 3);
    const struct matrix alone = copy_of_matrix(x.c), shared = copy_of_matrix(x.c);
    multiply_into(t, 1, 0, x.a, x.b, alone);
    multiply_into(t, (int)roll(2, 7), roll(0, 1) * roll(0, 500), x.a, x.b, shared);
    EXPECT(!memcmp((void *)alone.memory, (void *)shared.memory, alone.total * sizeof(double)));
    free(alone.memory);
    free(shared.memory);
    expect_product_and_free(x);
}

static void try_shape(enum isa isa, int64_t m, int64_t n, int64_t k, int transposes, bool any_knobs)
{
    static const double alphas[] = {1, 1, 1, -2, 0.5, -1, 3, 0}, betas[] = {1, 0, -3};
    static const struct variant tuned = {.knobs = GEMM_KNOBS};
    struct trial t = {
        m, n, k, {alphas[roll(0, 7)], betas[roll(0, 2)], transposes & 1, transposes & 2}};
    task_defaults(&t.task, &tuned);
    t.task.isa = isa;
    for (int i = 0; i < 3 && any_knobs; i++)
        t.task.knob[i] = (int)roll(1, i == KNOB_COLUMNS ? 300 : 40);
    try(&t);
}

/* From 1 to 2^bits, with every magnitude as likely. */
static int64_t any_size(int64_t bits)
{
    return roll(1, INT64_C(1) << roll(0, bits));
}

int main(void)
{
    /* Panels; a packed block; slices of tiles and of dots; thin factors; outer products; a low C,
     * which is transposed, with several buffers and with slices; slices of a few long columns. */
    static const int64_t large[][3] = {
        {601, 197, 53}, {101, 203, 401}, {29, 11, 9001}, {1, 1, 70001}, {3, 13, 20011},
        {5003, 1, 37},  {1, 2003, 67},   {2003, 19, 41}, {401, 301, 2}, {403, 299, 1},
        {3001, 3, 19},  {2, 5003, 11},   {3, 41, 9001},  {301, 2, 2100}};
    for (int isa = 0; isa < ISA_COUNT; isa++) {
        if (!pl_isa_usable(isa))
            continue;
        for (int m = 0; m <= 49; m++) /* every shape of tile */
            for (int n = 0; n <= 9; n++)
                try_shape(isa, m, n, roll(0, 1) ? roll(0, 9) : roll(10, 90), (int)roll(0, 3),
                          false);
        for (int i = 0; i < 150; i++) {
            int64_t m, n, k;
            do
                m = any_size(13), n = any_size(13), k = any_size(15);
            while (m * n * k > 1 << 20 || m * n + m * k + k * n > 1 << 17);
            try_shape(isa, m, n, k, i % 4, i % 3 == 0);
        }
        for (int i = 0; i < 8; i++) /* small knobs bring panels within reach */
            try_shape(isa, roll(150, 200), roll(192, 230), roll(6, 50), i % 4, true);
        for (size_t i = 0; i < 4 * sizeof large / sizeof *large; i++)
            try_shape(isa, large[i / 4][0], large[i / 4][1], large[i / 4][2], (int)(i % 4), false);
    }
    return 0;
}
