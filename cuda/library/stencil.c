#include "library/stencil.h"

#include <math.h>

#include "library/copies.h"
#include "passes.h"
#include "problems/stencil/on_gpu.h"

enum { SPARE = NEXT + 1, CHANGE };               /* the second is one float, for a tolerance */
enum { LARGE_GRID = 1 << 23, MOST_PASSES = 24 }; /* beyond these, a copy is a small part of a run */

static int64_t steps_in_a_pass(const parlab_plan *plan)
{
    return plan->request.operation == JACOBI ? JACOBI_PASS : DIFFUSION_PASS;
}

void pl_declare_gpu_stencil(parlab_plan *plan)
{
    struct array *array = plan->task.array;
    const int64_t passes = plan->request.steps / steps_in_a_pass(plan);
    if (has_tolerance(&plan->request)) {
        array[CHANGE] = array_whole(FLOAT32, 1, (const int64_t[AXES]){1, 1, 1});
        array[CHANGE].temporary = true;
    } else if (passes >= 3 && passes <= MOST_PASSES && box_volume(array[NEXT].own) >= LARGE_GRID) {
        array[SPARE] = array[NEXT];
    }
}

bool pl_drop_spare_grid(parlab_plan *plan)
{
    if (!is_stencil(&plan->request) || !plan->task.array[SPARE].temporary)
        return false;
    plan->task.array[SPARE] = (struct array){0};
    return pl_measure_plan(plan) == PARLAB_OK;
}

float pl_largest_change_of_plan(parlab_plan *plan)
{
    const struct array *array = plan->task.array;
    float change;
    const bool failed =
        pl_largest_change_on_stream(array, plan->task.stream, array[CHANGE].data, &change);
    return failed || isnan(change) ? INFINITY : change;
}

/* A whole pass writes the fixed cells too, apart from Jacobi's first and last plane. */
static void write_next_to(struct task *task, void *memory)
{
    struct array *now = &task->array[NOW], *next = &task->array[NEXT];
    next->data = memory;
    if (now->dims > Z) {
        pl_queue_box_copy(task, next, now, box_layer(now->own, Z, 0));
        pl_queue_box_copy(task, next, now, box_layer(now->own, Z, now->shape[Z] - 1));
    }
}

void pl_queue_stencil(parlab_plan *plan, const struct operands *operands)
{
    const int64_t steps = plan->request.steps, pass = steps_in_a_pass(plan);
    if (plan->idle || has_tolerance(&plan->request) || steps < pass) {
        pl_run_stencil(plan, operands);
        return;
    }
    struct task *task = &plan->task;
    struct array *now = &task->array[NOW], *next = &task->array[NEXT], field = *now;
    void *const second = next->data, *const spare = task->array[SPARE].data;
    now->data = field.data = (void *)operands->array[0];
    write_next_to(task, second);
    pl_take_steps(plan, spare ? steps - 2 * pass : steps);
    if (spare && now->data == second) {
        write_next_to(task, spare);
        pl_take_steps(plan, pass);
        next->data = field.data;
        pl_take_steps(plan, pass);
    } else if (spare) {
        pl_take_steps(plan, 2 * pass);
    }
    if (now->data != field.data)
        pl_queue_box_copy(task, &field, now, field.own);
    next->data = second;
    if (operands->convergence)
        *operands->convergence = (parlab_convergence){steps, NAN, false};
}
