/* Each rank checks its part of C a tile at a time, against inputs that it makes or reads again.
 * For a large product, a tile is first put to the test in freivalds.c, and is recomputed only if
 * that leaves a doubt. */
#include <string.h>

#include "core/memory.h"
#include "problems/matmul/checker.h"

enum { ROWS_AT_ONCE = 64 };
static const double ALWAYS_RECOMPUTED = 0x1p27; /* multiplications */

/* In the reference's order, so that it gives the reference's bits. */
static void recompute(struct checker *c)
{
    const int64_t m = box_extent(c->tile, X), n = box_extent(c->tile, Y);
    memset(c->wanted.value, 0, m * n * sizeof(double));
    memset(c->wanted.size, 0, m * n * sizeof(double));
    for (int64_t l = 0; l < c->instance->task.size[SIZE_K]; l += PANEL) {
        const int64_t terms = load_panel(c, MATRIX_A, l);
        load_panel(c, MATRIX_B, l);
#pragma omp parallel for collapse(2)                                                               \
    num_threads(c->instance->threads) if (m * n * terms > 16 * (int64_t)CHUNK_CELLS)
        for (int64_t i = 0; i < m; i += ROWS_AT_ONCE)
            for (int64_t j = 0; j < n; j++) {
                const struct sums sums = {c->wanted.value + i + j * m, c->wanted.size + i + j * m};
                add_product(sums, c->a + i, min64(ROWS_AT_ONCE, m - i), m, terms, c->b + j * terms,
                            c->b + j * terms);
            }
    }
}

static void compare(struct checker *c)
{
    const bool exact = c->instance->variant->exact;
    int64_t at = 0;
    for (int64_t j = c->tile.lo[Y]; j < c->tile.hi[Y]; j++)
        for (int64_t i = c->tile.lo[X]; i < c->tile.hi[X]; i++, at++) {
            const double got = *(const double *)array_at(&c->tally.result, i, j, 0);
            const double size = c->wanted.size[at];
            const bool other_zero = exact && !signbit(got) != !signbit(c->wanted.value[at]);
            if (got != c->wanted.value[at] || !isfinite(got) || other_zero)
                pl_tally_cell(&c->tally, pl_cell_index(c->tally.result.shape, i, j, 0),
                              isfinite(size) ? c->wanted.value[at] : INFINITY,
                              exact ? EVERY_BIT : rounding_bound(c, size));
        }
}

static double largest_magnitude(struct checker *c, int matrix)
{
    const int axis = matrix == MATRIX_A ? X : Y;
    const int64_t *size = c->instance->task.size;
    const double *panel = matrix == MATRIX_A ? c->a : c->b;
    const struct box own = c->tally.result.own;
    double largest = 0;
    c->tile = own;
    for (int64_t first = own.lo[axis]; first < own.hi[axis]; first += TILE) {
        c->tile.lo[axis] = first, c->tile.hi[axis] = min64(first + TILE, own.hi[axis]);
        for (int64_t l = 0; l < size[SIZE_K]; l += PANEL)
            for (int64_t i = load_panel(c, matrix, l) * box_extent(c->tile, axis); i-- > 0;)
                largest = fabs(panel[i]) > largest ? fabs(panel[i]) : largest;
    }
    return team_max(c->instance->team, largest);
}

static double norm_error(struct checker *c)
{
    if (!c->instance->variant->norm_error)
        return 0;
    const double a = largest_magnitude(c, MATRIX_A), b = largest_magnitude(c, MATRIX_B);
    return c->instance->variant->norm_error(&c->instance->task) *
           (DBL_EPSILON * a * b + DBL_TRUE_MIN);
}

/* Returns whether any tile was only put to Freivalds's test. */
static bool check_tiles(struct checker *c)
{
    const struct array *result = &c->tally.result;
    const int64_t shape[AXES] = {TILE, TILE, 1};
    const double multiplications =
        (double)box_volume(result->own) * (double)c->instance->task.size[SIZE_K];
    const bool large = c->instance->check == CHECK_MODE_AUTO && !c->instance->variant->exact &&
                       multiplications > ALWAYS_RECOMPUTED / c->instance->team->ranks;
    bool sampled = false;
    c->tally.compared = (double)box_volume(result->own);
    for (int64_t i = 0; i < box_tiles(result->own, shape); i++) {
        c->tile = box_tile(result->own, shape, i);
        if (c->tile.lo[Y] * result->shape[X] > c->tally.first_wrong)
            break;
        if (large && pl_passes_freivalds(c)) {
            sampled = true;
        } else {
            recompute(c);
            compare(c);
        }
    }
    return sampled;
}

static void carve_buffers(struct checker *c, struct arena *arena)
{
    const struct box own = c->instance->task.array[MATRIX_C].own;
    const int64_t m = min64(TILE, box_extent(own, X)), n = min64(TILE, box_extent(own, Y));
    c->a = CARVE(arena, double, m *PANEL);
    c->b = CARVE(arena, double, n *PANEL);
    c->wanted.value = CARVE(arena, double, m *n);
    c->wanted.size = CARVE(arena, double, m *n);
}

double pl_matmul_check_bytes(const struct instance *instance)
{
    struct arena arena = {.measuring = true};
    carve_buffers(&(struct checker){instance}, &arena);
    return (double)arena.used;
}

/* Even with --check off, a product that is not finite fails. */
static int check_finite(const struct instance *instance, const struct array *result,
                        struct verdict *verdict)
{
    const int64_t mine = pl_scan_own_cells(result, instance->threads).first_not_finite;
    verdict->wrong_index = (int64_t)team_min(instance->team, (double)mine);
    if (verdict->wrong_index != NO_CELL) {
        verdict->outcome = CHECK_FAILED;
        snprintf(verdict->why, sizeof verdict->why, "%s is not finite; did it overflow?",
                 pl_cell_label(result, verdict->wrong_index).text);
    }
    return DONE;
}

int pl_matmul_check(struct instance *instance, struct verdict *verdict)
{
    struct checker c = {instance, pl_begin_tally(instance, MATRIX_C)};
    if (instance->check == CHECK_MODE_OFF)
        return check_finite(instance, &c.tally.result, verdict);
    c.tally.why_not_finite = pl_label("Its terms overflow; scale the input down");
    struct arena arena = {pl_allocate((size_t)pl_matmul_check_bytes(instance), MATRICES)};
    bool sampled = false;
    if (arena.memory) {
        carve_buffers(&c, &arena);
        c.norm_error = norm_error(&c);
        sampled = check_tiles(&c);
    } else {
        c.status = fail(FAILED, "out of memory for the check");
    }
    pl_release(arena.memory);
    *verdict = pl_conclude_tally(instance, &c.tally);
    if (team_max(instance->team, sampled) > 0) {
        verdict->max_error = NAN;
        verdict->outcome = verdict->outcome == CHECK_FAILED ? CHECK_FAILED : CHECK_CLOSE;
    }
    return pl_team_agree(instance->team, c.status);
}
