/* Running a stencil variant on a caller's field, which is where the result must end. */
#include <math.h>

#include "library/plan.h"

/* A tuned variant writes every other cell of a grid before it reads it. */
static void copy_fixed_cells(const parlab_plan *plan, const struct array *grid,
                             const struct array *field)
{
    const struct task *task = &plan->task;
    if (box_volume(field->own) <= CHUNK_CELLS) { /* one copy is quicker than several */
        plan->platform->copy(task, grid, field, field->own);
        return;
    }
    for (int face = 0; face < 2 * field->dims; face++) {
        const int axis = face / 2;
        const int64_t at = face % 2 ? field->shape[axis] - 1 : 0;
        plan->platform->copy(task, grid, field, box_layer(field->own, axis, at));
    }
}

void pl_take_steps(parlab_plan *plan, int64_t steps)
{
    plan->task.steps = steps;
    if (!plan->idle && box_volume(plan->task.array[NOW].own))
        plan->variant->run(&plan->task);
    plan->task.steps = plan->request.steps;
}

/* It tests where `parlab jacobi --tolerance` does, so the two stop at the same sweep. */
static parlab_convergence solve(parlab_plan *plan)
{
    const int64_t most = plan->request.steps;
    const double tolerance = plan->request.parameter[TOLERANCE];
    parlab_convergence end = {0, NAN, false};
    if (tolerance == 0)
        pl_take_steps(plan, end.steps = most);
    while (end.steps < most && !end.converged && !isinf(end.last_change)) {
        const int64_t steps = min64(most - end.steps, PL_SWEEPS_BETWEEN_TESTS);
        pl_take_steps(plan, steps - 1);
        pl_take_steps(plan, 1); /* on its own, so that NEXT has the sweep before it */
        end.steps += steps;
        end.last_change = plan->idle ? 0 : plan->platform->largest_change(plan);
        end.converged = end.last_change < tolerance;
    }
    return end;
}

static parlab_convergence solve_field(parlab_plan *plan, const struct array *field)
{
    struct task *task = &plan->task;
    struct array *now = &task->array[NOW], *next = &task->array[NEXT];
    copy_fixed_cells(plan, next, field);
    if (plan->platform->step_in_place && task->steps > 1 && !has_tolerance(&plan->request) &&
        box_volume(field->own)) {
        copy_fixed_cells(plan, now, field);
        plan->platform->step_in_place(plan, field);
        return (parlab_convergence){task->steps, NAN, false};
    }
    if (now->temporary)
        plan->platform->copy(task, now, field, field->own);
    else
        now->data = field->data;
    const parlab_convergence end = solve(plan);
    if (now->data != field->data)
        plan->platform->copy(task, field, now, field->own);
    if (next->data == field->data) /* the next execution needs the workspace back in NEXT */
        swap_grids(task, 0);
    return end;
}

void pl_run_stencil(parlab_plan *plan, const struct operands *operands)
{
    struct array field = plan->task.array[NOW];
    field.data = (void *)operands->array[0];
    field.held = field.own;
    plan->task.steps_done = 0;
    const parlab_convergence end = plan->idle ? solve(plan) : solve_field(plan, &field);
    if (operands->convergence)
        *operands->convergence = end;
}
