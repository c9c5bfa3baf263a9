/* The plan, and the choice between the two ways to multiply. */
#include "core/fpmode.h"
#include "kernels/gemm/gemm_part.h"

enum { FEWEST_PANEL_COLUMNS = 2 * STRIP };

static int useful_threads(int threads, int64_t m, int64_t n, int64_t k)
{
    const double worth = threads > 1 ? gemm_cost(m, n, k) / WORTH_A_THREAD : 1;
    return worth >= threads ? threads : worth >= 1 ? (int)worth : 1;
}

/* A packed panel of B repays its copying only if several blocks of A use it. The kernel reads a
 * transposed B in place less well, so that is packed sooner. */
static bool repays_panels(const struct gemm *plan, int64_t m, int64_t n, int64_t k, bool transposed)
{
    return m > (transposed ? plan->rows / 2 : 3 * plan->rows) && n >= FEWEST_PANEL_COLUMNS &&
           k > plan->terms / 8;
}

struct gemm pl_gemm_plan(const struct task *task, struct product largest, struct arena *arena)
{
    const struct gemm_kernels *tile = kernels_of(task->isa);
    const int64_t m = largest.m, n = largest.n, k = largest.k;
    struct gemm plan = {
        .isa = task->isa,
        .kernels = tile,
        .threads = useful_threads(task->threads, m, n, k),
        .rows = round_up(task->knob[KNOB_ROWS], tile->rows),
        .columns = round_up(task->knob[KNOB_COLUMNS], tile->columns),
        .terms = task->knob[KNOB_TERMS],
    };
    const int64_t full_block = plan.rows * plan.terms;
    plan.block_size = min64(full_block, round_up(m, tile->rows) * min64(k, full_block));
    plan.block_size = round_up(plan.block_size, CACHE_LINE / sizeof(double));
    plan.blocks = CARVE(arena, double, plan.threads *plan.block_size);
    plan.partial_sums = CARVE(arena, double, pl_gemm_partial_sums(m, n, k));

    const int64_t panel = min64(plan.columns, round_up(n, tile->columns)) * min64(plan.terms, k);
    for (int i = 0; i < 2 && repays_panels(&plan, m, n, k, true); i++) {
        plan.claimed[i] = CARVE(arena, int64_t, ceil_div(m, tile->rows));
        plan.panel[i] = i == 0 || plan.threads > 1 ? CARVE(arena, double, panel) : plan.panel[0];
    }
    return plan;
}

static void scale(const struct gemm_part *p)
{
    for (int64_t j = 0; j < p->n && p->beta != 1; j++)
        for (int64_t i = 0; i < p->m; i++) {
            double *c = p->c + i * p->c_row + j * p->ldc;
            *c = p->beta == 0 ? 0 : p->beta * *c;
        }
}

void pl_gemm_general(const struct gemm *plan, struct product x, struct gemm_form form)
{
    if (x.m == 0 || x.n == 0)
        return;
    const fenv_t callers_mode = fp_enter();
    struct gemm_part p = whole_of(x, form);
    const int threads = useful_threads(plan->threads, p.m, p.n, p.k);
    if (p.k == 0 || p.alpha == 0)
        scale(&p);
    else if (is_small_product(x.m, x.n, x.k))
        pl_gemm_small(plan->isa, &p);
    else if (repays_panels(plan, p.m, p.n, p.k, p.b.term != 1) &&
             pl_gemm_slices(p.m, p.n, p.k) == 1)
        pl_gemm_by_panels(plan, &p, threads);
    else
        pl_gemm_by_shares(plan, &p, threads);
    fp_leave(&callers_mode);
}
