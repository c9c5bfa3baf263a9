/* SUMMA, overlapped, over the packed kernel.
 *
 * What changed: the ranks form a grid, and each has a block of every matrix. For each panel of the
 * sum, the owners of A's columns broadcast them along the grid's rows, and the owners of B's rows
 * along its columns:
 *
 *        A             B             C
 *     . a . .       . . . .       # # # #      a goes left and right,
 *     . a . .   x   b b b b   ->  # # # #      b goes up and down,
 *     . a . .       . . . .       # # # #      and every rank adds a x b to its block
 *
 * A rank receives 1 / sqrt(ranks) of A and of B, not all of A. The next panels travel while these
 * are multiplied, by omp/matmul/03_tuned.c's kernel on --threads threads. algorithms/summa.c moves
 * the panels.
 * What limits it: ranks go in step, so the slowest sets the pace. A prime number of ranks makes a
 * grid of one row. */
#include "algorithms/summa.h"
#include "kernels/gemm/gemm.h"

struct work {
    struct summa summa;
    struct gemm gemm;
};

static struct work work_in(struct arena *arena, const struct task *task)
{
    struct work w = {pl_summa_plan(task, task->knob[KNOB_TERMS], arena)};
    w.gemm = pl_gemm_plan(task, w.summa.largest, arena);
    return w;
}

static void run(struct task *task)
{
    struct work w = work_in(&(struct arena){task->scratch}, task);
    if (task->ranks == 1) {
        pl_gemm(&w.gemm, product_of(task));
        return;
    }
    w.gemm.poll = SIMULATED ? NULL : pl_summa_keep_moving, w.gemm.context = &w.summa;
    pl_summa_start(&w.summa);
    for (struct product part; pl_summa_next(&w.summa, &part);)
        pl_gemm(&w.gemm, part);
}

static size_t scratch(const struct task *task)
{
    struct arena arena = {.measuring = true};
    work_in(&arena, task);
    return arena.used;
}

VARIANT(mpi, matmul, tuned) = {
    .name = "tuned",
    .idea = "SUMMA on a grid of ranks, overlapped, over the packed kernel",
    .run = run,
    .threaded = true,
    .per_isa = true,
    .first_touch = true,
    .knobs = GEMM_KNOBS,
    .share = pl_share_for_summa,
    .scratch = scratch,
};
