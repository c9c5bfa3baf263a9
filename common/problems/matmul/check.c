/* Each rank checks its part of C a tile at a time, against inputs that it makes or reads again.
 * For a large product, a tile is first put to the test in freivalds.c, and is recomputed only if
 * that leaves a doubt. */
#include "problems/matmul/check.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "core/memory.h"
#include "driver/status.h"
#include "driver/team.h"
#include "problems/matmul/checker.h"

enum { ROWS_AT_ONCE = 64 };
static const double ALWAYS_RECOMPUTED = 0x1p27; /* multiplications */

static struct label element_label(const struct array *matrix, int64_t index)
{
    return label("index %" PRId64 " (row %" PRId64 ", column %" PRId64 ")", index,
                 index % matrix->shape[X], index / matrix->shape[X]);
}

/* Over all ranks. */
static int64_t first_not_finite(const struct job *job, int index)
{
    const struct array matrix = array_on_host(job->task.array[index]);
    const struct box own = matrix.own;
    int64_t first = NO_CELL;
#pragma omp parallel for num_threads(job->helpers) if (box_volume(own) > CHUNK_CELLS)              \
    reduction(min                                                                                  \
              : first)
    for (int64_t j = own.lo[Y]; j < own.hi[Y]; j++) {
        const double *column = array_at(&matrix, own.lo[X], j, 0);
        for (int64_t i = 0; i < box_extent(own, X); i++)
            if (!isfinite(column[i]))
                first = min64(first, own.lo[X] + i + j * matrix.shape[X]);
    }
    return (int64_t)team_min((double)first);
}

int matmul_inspect_input(struct job *job)
{
    for (int i = MATRIX_A; i <= MATRIX_B; i++) {
        const int64_t first = first_not_finite(job, i);
        if (first != NO_CELL)
            return fail(BAD_INPUT,
                        "%s: the value at %s is NaN or infinite; matmul needs finite input",
                        job->files ? job->files[i].path : job->init->name,
                        element_label(&job->task.array[i], first).text);
    }
    return DONE;
}

/* In the reference's order, so that it gives the reference's bits. */
static void recompute(struct checker *c)
{
    const int64_t m = box_extent(c->tile, X), n = box_extent(c->tile, Y);
    memset(c->wanted.value, 0, m * n * sizeof(double));
    memset(c->wanted.size, 0, m * n * sizeof(double));
    for (int64_t l = 0; l < c->job->task.size[SIZE_K]; l += PANEL) {
        const int64_t terms = load_panel(c, MATRIX_A, l);
        load_panel(c, MATRIX_B, l);
#pragma omp parallel for collapse(2)                                                               \
    num_threads(c->job->helpers) if (m * n * terms > 16 * (int64_t)CHUNK_CELLS)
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
    int64_t at = 0;
    for (int64_t j = c->tile.lo[Y]; j < c->tile.hi[Y]; j++)
        for (int64_t i = c->tile.lo[X]; i < c->tile.hi[X]; i++, at++) {
            const double got = *(const double *)array_at(&c->result, i, j, 0);
            const double wanted = c->wanted.value[at], error = fabs(got - wanted);
            const double bound = c->job->variant->exact ? 0 : rounding_bound(c, c->wanted.size[at]);
            const int64_t index = i + j * c->result.shape[X];
            c->max_error = fmax(c->max_error, error);
            if ((error <= bound && isfinite(bound)) || error == 0 || index > c->wrong_index)
                continue;
            c->wrong_index = index;
            c->why = isfinite(c->wanted.size[at])
                         ? label("wrong result at %s: got %.17g, expected %.17g to within %.3g",
                                 element_label(&c->result, index).text, got, wanted, bound)
                         : label("the terms of %s overflow; scale the input down",
                                 element_label(&c->result, index).text);
        }
}

static void check_tiles(struct checker *c)
{
    const int64_t shape[AXES] = {TILE, TILE, 1};
    const bool large = c->job->check == CHECK_MODE_AUTO &&
                       (double)box_volume(c->result.own) * (double)c->job->task.size[SIZE_K] >
                           ALWAYS_RECOMPUTED / team.ranks;
    for (int64_t i = 0; i < box_tiles(c->result.own, shape); i++) {
        c->tile = box_tile(c->result.own, shape, i);
        if (c->tile.lo[Y] * c->result.shape[X] > c->wrong_index)
            return;
        if (large && passes_freivalds(c)) {
            c->sampled = true;
        } else {
            recompute(c);
            compare(c);
        }
    }
}

static void take_room(struct checker *c, struct arena *arena)
{
    const struct box own = c->job->task.array[MATRIX_C].own;
    const int64_t m = min64(TILE, box_extent(own, X)), n = min64(TILE, box_extent(own, Y));
    c->a = CARVE(arena, double, m *PANEL);
    c->b = CARVE(arena, double, n *PANEL);
    c->wanted.value = CARVE(arena, double, m *n);
    c->wanted.size = CARVE(arena, double, m *n);
}

double matmul_check_bytes(const struct job *job)
{
    struct arena arena = {.measuring = true};
    take_room(&(struct checker){job}, &arena);
    return (double)arena.used;
}

static void conclude(struct checker *c, struct verdict *verdict)
{
    const int64_t first = (int64_t)team_min((double)c->wrong_index);
    const bool sampled = team_max(c->sampled) > 0;
    const double max_error = team_max(c->max_error);
    *verdict = (struct verdict){
        .outcome = first != NO_CELL           ? CHECK_FAILED
                   : sampled || max_error > 0 ? CHECK_CLOSE
                                              : CHECK_IDENTICAL,
        .coverage = 1,
        .max_error = sampled ? NAN : max_error,
        .wrong_index = first,
    };
    team.operations->broadcast(&c->why, sizeof c->why, team_first(c->wrong_index == first));
    snprintf(verdict->why, sizeof verdict->why, "%s", c->why.text);
}

int matmul_check(const struct job *job, struct verdict *verdict)
{
    struct checker c = {job, array_on_host(job->task.array[MATRIX_C]), .wrong_index = NO_CELL};
    if (job->check == CHECK_MODE_OFF) {
        *verdict = (struct verdict){.wrong_index = first_not_finite(job, MATRIX_C)};
        if (verdict->wrong_index != NO_CELL) {
            verdict->outcome = CHECK_FAILED;
            snprintf(verdict->why, sizeof verdict->why, "%s is not finite; did it overflow?",
                     element_label(&c.result, verdict->wrong_index).text);
        }
        return DONE;
    }
    struct arena arena = {pl_allocate((size_t)matmul_check_bytes(job), MAX_ARRAYS)};
    if (arena.memory) {
        take_room(&c, &arena);
        check_tiles(&c);
    } else {
        c.status = fail(FAILED, "out of memory for the check");
    }
    pl_release(arena.memory);
    conclude(&c, verdict);
    return agree(c.status);
}
