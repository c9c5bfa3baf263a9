/* Freivalds's test of a tile: is C x = A (B x), for a random x? It costs as much as reading the
 * matrices, where recomputing the tile costs a thousand times that.
 *
 * The test adds up each row of C, so it cannot see an error in an element much smaller than the
 * rest of its row. Columns are therefore weighted to the same size, and elements that are still
 * small are recomputed one by one. */
#include "problems/matmul/checker.h"
#include "problems/random.h"

enum { MOST_SMALL = 4096 };
static const double SMALL = 0x1p-10; /* of the mean of a row; by chance, about 700 in a tile are */

struct test {
    int64_t m, n, k;
    double x[TILE], abx[2][TILE], cx[2][TILE];
    int small_count;
    struct small {
        int i, j;
        double value, size;
    } small[MOST_SMALL];
};

static double element(const struct checker *c, int64_t i, int64_t j)
{
    return *(const double *)array_at(&c->tally.result, c->tile.lo[X] + i, c->tile.lo[Y] + j, 0);
}

/* From 1 to 2, with a random sign, over the size of B's column. */
static bool choose_vector(struct checker *c, struct test *t)
{
    for (int64_t l = 0; l < t->k; l += PANEL)
        for (int64_t j = 0, terms = load_panel(c, MATRIX_B, l); j < t->n; j++)
            for (int64_t term = 0; term < terms; term++)
                t->x[j] += fabs(c->b[term + j * terms]);
    const uint64_t key = random_key(c->instance->task.seed, STREAM_CHECK);
    for (int64_t j = 0; j < t->n; j++) {
        const double dice = 2 * random_double(key, c->tile.lo[Y] + j) - 1;
        if (!isfinite(t->x[j]))
            return false;
        t->x[j] = (copysign(1, dice) + dice) / fmax(t->x[j], DBL_MIN);
    }
    return true;
}

static bool list_small_elements(const struct checker *c, struct test *t)
{
    for (int j = 0; j < t->n; j++)
        for (int i = 0; i < t->m; i++) {
            if (fabs(element(c, i, j) * t->x[j]) * (double)t->n >= SMALL * t->cx[1][i])
                continue;
            if (t->small_count == MOST_SMALL)
                return false;
            t->small[t->small_count++] = (struct small){i, j};
        }
    return true;
}

static void add_panel(struct checker *c, struct test *t, int64_t l)
{
    double bx[2][PANEL] = {{0}};
    const int64_t terms = load_panel(c, MATRIX_B, l);
    load_panel(c, MATRIX_A, l);
    add_product((struct sums){bx[0], bx[1]}, c->b, terms, terms, t->n, t->x, t->x);
    add_product((struct sums){t->abx[0], t->abx[1]}, c->a, t->m, t->m, terms, bx[0], bx[1]);
    for (int64_t term = 0; term < terms; term++)
        for (struct small *s = t->small; s < t->small + t->small_count; s++) {
            const double product = c->a[s->i + term * t->m] * c->b[term + s->j * terms];
            s->value += product;
            s->size += fabs(product);
        }
}

static bool within(double error, double tolerance)
{
    return fabs(error) <= tolerance && isfinite(tolerance);
}

bool pl_passes_freivalds(struct checker *c)
{
    static struct test t;
    t = (struct test){box_extent(c->tile, X), box_extent(c->tile, Y),
                      c->instance->task.size[SIZE_K]};
    if (!choose_vector(c, &t))
        return false;
    add_product((struct sums){t.cx[0], t.cx[1]}, array_corner(&c->tally.result, c->tile), t.m,
                array_stride(&c->tally.result, Y), t.n, t.x, t.x);
    if (!list_small_elements(c, &t))
        return false;
    for (int64_t l = 0; l < t.k; l += PANEL)
        add_panel(c, &t, l);

    /* With random signs, the columns' honest errors largely cancel. That allows a tolerance of a
     * few elements' bounds, instead of the sum of them all. */
    double mean_x = 0;
    for (int64_t j = 0; j < t.n; j++)
        mean_x += fabs(t.x[j]) / (double)t.n;
    bool passes = true;
    for (int64_t i = 0; i < t.m; i++)
        passes &= within(t.cx[0][i] - t.abx[0][i],
                         4 * (double)(t.k + 64) * DBL_EPSILON * t.abx[1][i] / (double)t.n +
                             c->norm_error * mean_x);
    for (const struct small *s = t.small; s < t.small + t.small_count; s++)
        passes &= within(element(c, s->i, s->j) - s->value, rounding_bound(c, s->size));
    return passes;
}
