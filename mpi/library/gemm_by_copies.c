#include "library/gemm_by_copies.h"

#include "core/fpmode.h"

/* to = factor * from, for column-major matrices that may be the same one. */
struct scaling {
    int64_t rows, columns;
    double factor, *to;
    int64_t leading;
    const double *from;
    int64_t row_stride, column_stride; /* of `from`; exchanging them transposes it */
};

/* In square tiles, so that a transposition uses all of each cache line that it fetches. As in the
 * BLAS, a factor of 0 reads nothing, so it also clears a NaN. */
static void scale(const struct task *task, struct scaling s)
{
    const int64_t shape[AXES] = {64, 64, 1};
    const struct box matrix = {.hi = {s.rows, s.columns, 1}};
    const int64_t tiles = box_tiles(matrix, shape);
    (void)task;
#pragma omp parallel num_threads(task->threads) if (box_volume(matrix) > CHUNK_CELLS)
    {
        const fenv_t callers_mode = fp_enter();
#pragma omp for schedule(static)
        for (int64_t t = 0; t < tiles; t++) {
            const struct box tile = box_tile(matrix, shape, t);
            for (int64_t j = tile.lo[Y]; j < tile.hi[Y]; j++)
                for (int64_t i = tile.lo[X]; i < tile.hi[X]; i++)
                    s.to[i + j * s.leading] =
                        s.factor == 0 ? 0
                                      : s.factor * s.from[i * s.row_stride + j * s.column_stride];
        }
        fp_leave(&callers_mode);
    }
}

static bool adds_a_product(const struct task *task)
{
    return has_terms(task) && task->parameter[ALPHA] != 0;
}

/* One that is copied anyway, or else the smaller. All ranks choose the same. */
static int bearer_of_alpha(const struct request *request)
{
    if (is_transposed(request, MATRIX_A) != is_transposed(request, MATRIX_B))
        return is_transposed(request, MATRIX_A) ? MATRIX_A : MATRIX_B;
    return request->size[SIZE_M] <= request->size[SIZE_N] ? MATRIX_A : MATRIX_B;
}

static double factor_of(const struct request *request, int matrix)
{
    if (matrix == MATRIX_C)
        return request->parameter[BETA];
    return matrix == bearer_of_alpha(request) ? request->parameter[ALPHA] : 1;
}

void pl_declare_gemm_copies(parlab_plan *plan)
{
    for (int i = MATRIX_A; i <= MATRIX_B; i++)
        plan->task.array[i].temporary =
            adds_a_product(&plan->task) &&
            (is_transposed(&plan->request, i) || factor_of(&plan->request, i) != 1);
}

void pl_run_gemm_by_copies(parlab_plan *plan, const struct operands *operands)
{
    struct task *task = &plan->task;
    for (int i = 0; i < MATRICES; i++) {
        struct array *matrix = &task->array[i];
        const int64_t leading = operands->leading[i];
        const double factor = factor_of(&plan->request, i);
        if (!matrix->temporary) {
            /* The rows that a leading dimension adds are held, like a halo that nothing touches. */
            matrix->data = (void *)operands->array[i];
            matrix->held.hi[X] = matrix->held.lo[X] + leading;
        }
        const bool transposed = is_transposed(&plan->request, i);
        if (box_volume(matrix->own) && (i == MATRIX_C ? factor != 1 : matrix->temporary))
            scale(task,
                  (struct scaling){box_extent(matrix->own, X), box_extent(matrix->own, Y), factor,
                                   matrix->data, array_stride(matrix, Y), operands->array[i],
                                   transposed ? leading : 1, transposed ? 1 : leading});
    }
    if (adds_a_product(task))
        plan->variant->run(task);
}
