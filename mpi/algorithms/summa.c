#include "algorithms/summa.h"

#include "matmul/shares.h"

void pl_share_for_summa(struct task *task)
{
    const int64_t m = task->size[SIZE_M], n = task->size[SIZE_N], p = task->ranks;
    int best = 1;
    for (int rows = 2; rows <= p; rows++)
        if (p % rows == 0 &&
            ceil_div(m, rows) + ceil_div(n, p / rows) < ceil_div(m, best) + ceil_div(n, p / best))
            best = rows;
    share_on_grid(task, best);
}

/* Two sets of panels and their packed copies should take no more room than a rank's share. */
static int64_t affordable_terms(const struct task *task)
{
    int64_t share = 0;
    for (int i = 0; i < MATRICES; i++)
        share += box_volume(box_whole(task->array[i].shape)) / task->ranks;
    const struct box c = block_of_rank(task, MATRIX_C, 0);
    return max64(1, share / 4 / max64(1, box_extent(c, X) + box_extent(c, Y)));
}

struct summa pl_summa_plan(const struct task *task, int most_terms, struct arena *arena)
{
    struct summa s = {task, product_of(task)};
    if (task->ranks == 1)
        return s;
    s.largest.k = min64(affordable_terms(task), most_terms);
    for (int i = 0; i < 2; i++) {
        s.panels[i].of[MATRIX_A] = CARVE(arena, double, s.largest.m *s.largest.k);
        s.panels[i].of[MATRIX_B] = CARVE(arena, double, s.largest.k *s.largest.n);
    }
    return s;
}

/* A is cut along k by the grid's columns, and B by its rows. */
static int axis_of_k(int matrix)
{
    return matrix == MATRIX_A ? Y : X;
}

/* Moves on to the owners of term `first`, and returns the end of the panel that starts there. */
static int64_t find_owners(struct summa *s, int64_t first)
{
    const struct task *task = s->task;
    int64_t end = first + s->largest.k;
    for (int matrix = MATRIX_A; matrix <= MATRIX_B; matrix++) {
        const int axis = axis_of_k(matrix);
        const struct box whole = box_whole(task->array[matrix].shape);
        s->owner[matrix] +=
            box_cut(whole, axis, task->cuts[axis], s->owner[matrix]).hi[axis] == first;
        end = min64(end, box_cut(whole, axis, task->cuts[axis], s->owner[matrix]).hi[axis]);
    }
    return end;
}

/* NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it cannot follow a request across calls */
static void start_panels(struct summa *s, int64_t first)
{
    struct panels *p = &s->panels[s->travelling];
    p->first = p->end = first;
    p->requests[MATRIX_A] = p->requests[MATRIX_B] = MPI_REQUEST_NULL;
    if (first == s->task->size[SIZE_K])
        return;
    p->end = find_owners(s, first);
    for (int matrix = MATRIX_A; matrix <= MATRIX_B; matrix++) {
        const struct array mine = array_on_host(s->task->array[matrix]);
        struct array panel = mine;
        panel.data = p->of[matrix];
        panel.held = mine.own;
        panel.held.lo[axis_of_k(matrix)] = first;
        panel.held.hi[axis_of_k(matrix)] = p->end;
        pl_array_copy(&panel, &mine, box_meet(panel.held, mine.own), s->task->threads);
        MPI_Datatype type = pl_doubles_type(box_volume(panel.held));
        MPI_Ibcast(panel.data, 1, type, s->owner[matrix], s->line[matrix], &p->requests[matrix]);
        MPI_Type_free(&type);
    }
}

void pl_summa_start(struct summa *s)
{
    const struct task *task = s->task;
    const int row = task->rank % task->cuts[X], column = task->rank / task->cuts[X];
    MPI_Comm_split(task_comm(task), row, column, &s->line[MATRIX_A]);
    MPI_Comm_split(task_comm(task), column, row, &s->line[MATRIX_B]);
    start_panels(s, 0);
}

bool pl_summa_next(struct summa *s, struct product *part)
{
    struct panels *these = &s->panels[s->travelling];
    if (these->first == s->task->size[SIZE_K]) {
        MPI_Comm_free(&s->line[MATRIX_A]);
        MPI_Comm_free(&s->line[MATRIX_B]);
        return false;
    }
    MPI_Status statuses[2];
    s->travelling = !s->travelling;
    start_panels(s, these->end);
    MPI_Waitall(2, these->requests, statuses);
    *part = product_of(s->task);
    part->a = these->of[MATRIX_A], part->lda = part->m;
    part->b = these->of[MATRIX_B], part->ldb = part->k = these->end - these->first;
    return true;
}

void pl_summa_keep_moving(void *summa)
{
    struct summa *s = summa;
    MPI_Status statuses[2];
    int done;
    MPI_Testall(2, s->panels[s->travelling].requests, &done, statuses);
}
/* NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker) */
