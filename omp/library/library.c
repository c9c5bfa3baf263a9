/* parlab.h: the tuned variants, on the caller's arrays. */
#include <stdlib.h>
#include <string.h>

#include "core/fpmode.h"
#include "core/memory.h"
#include "core/threads.h"
#include "kernels/gemm/gemm.h"
#include "kernels/stencil/diffusion_tiling.h"
#include "kernels/stencil/jacobi_tiling.h"
#include "library/after_fork.h"
#include "library/host/host.h"
#include "library/small_calls.h"
#include "library/wake.h"
#include "problems/sort/sort.h"
#include "problems/stencil/change.h"

extern VARIANT(omp, diffusion, tuned);
extern VARIANT(omp, jacobi, tuned);
extern VARIANT(omp, sort, tuned);
extern VARIANT(omp, matmul, tuned);

struct cpu_plan {
    parlab_plan base;
    struct gemm gemm; /* made once, since that takes longer than a small product */
    int team;         /* the threads that it uses */
};

static struct gemm *gemm_of(parlab_plan *plan)
{
    return &((struct cpu_plan *)plan)->gemm;
}

static void placed(parlab_plan *plan)
{
    struct task *task = &plan->task;
    int *team = &((struct cpu_plan *)plan)->team;
    if (plan->request.operation == GEMM) {
        *gemm_of(plan) = pl_gemm_plan(task, product_of(task), &(struct arena){task->scratch});
        *team = gemm_of(plan)->threads;
    } else if (plan->request.operation == SORT) {
        *team = pl_sorter(task, &(struct arena){.measuring = true}).threads;
    } else {
        *team = box_volume(task->array[NOW].own) > CHUNK_CELLS ? task->threads : 1;
    }
}

static void sort_keys(parlab_plan *plan, double *keys)
{
    struct task *task = &plan->task;
    const fenv_t callers_mode = fp_enter();
    task->array[KEYS].data = keys;
    plan->variant->run(task); /* unlike the other rungs, it puts NaNs last itself */
    fp_leave(&callers_mode);
}

static float largest_change(parlab_plan *plan)
{
    return pl_largest_change(plan->task.array, plan->task.threads);
}

struct execution {
    parlab_plan *plan;
    const struct operands *operands;
};

static void run(void *context)
{
    parlab_plan *plan = ((struct execution *)context)->plan;
    const struct operands *operands = ((struct execution *)context)->operands;
    const int team = plan->idle ? 1 : ((struct cpu_plan *)plan)->team;
    if (team > 1)
        pl_wake_team(team);
    if (is_stencil(&plan->request))
        pl_run_stencil(plan, operands);
    else if (!plan->idle && operands->operation == SORT)
        sort_keys(plan, (double *)operands->array[0]);
    else if (!plan->idle)
        pl_gemm_general(gemm_of(plan), product_in(plan, operands), form_of(&plan->request));
    if (team > 1)
        pl_note_team_awake(team);
}

static parlab_status execute(parlab_plan *plan, const struct operands *operands)
{
    const parlab_status status = pl_accept_operands(plan, operands);
    return status
               ? status
               : pl_run_with_threads(run, &(struct execution){plan, operands}, plan->task.threads);
}

/* After an odd number of passes the result would be in the workspace, and would have to be copied
 * back. So one pass then works in place, which costs a little more than the usual kind. */
static void diffuse_and_return(struct task *task)
{
    if (fewest_passes(task) % 2) {
        struct tiling first =
            pl_diffusion_tiling(task, pass_depth(task->steps, task->knob[KNOB_DEPTH]));
        first.in_place = true;
        pl_run_tiles(task, &first);
        task->steps -= first.depth;
    }
    pl_omp_diffusion_tuned.run(task);
}

/* Jacobi's columns are mostly rim, so it takes a further pass instead. That moves as many bytes as
 * copying back, but it makes all the passes shallower, and so cheaper. */
static void sweep_and_return(struct task *task)
{
    pl_run_in_passes(task, pl_jacobi_tiling, round_up(fewest_passes(task), 2));
}

static const struct variant diffusion = {
    .run = diffuse_and_return, .knobs = DIFFUSION_TILE_KNOBS, .scratch = pl_diffusion_scratch};
static const struct variant jacobi_in_even_passes = {
    .run = sweep_and_return, .knobs = JACOBI_TILE_KNOBS, .scratch = pl_jacobi_scratch};

static const struct platform cpu = {
    {&diffusion, &pl_omp_jacobi_tuned, &pl_omp_sort_tuned, &pl_omp_matmul_tuned},
    execute,
    pl_host_allocate,
    pl_release,
    pl_host_copy,
    largest_change,
    placed};

static parlab_status open_plan(parlab_plan *plan, const struct request *request,
                               struct settings settings)
{
    const parlab_status status = pl_open_plan(plan, &cpu, request, settings);
    /* With a tolerance, nobody knows beforehand which pass is the last. */
    if (status == PARLAB_OK && request->operation == JACOBI && !has_tolerance(request) &&
        fewest_passes(&plan->task) % 2) {
        plan->variant = &jacobi_in_even_passes;
        plan->task.knob[KNOB_DEPTH] = pl_jacobi_depth_to_save_a_pass(&plan->task);
    }
    return status ? status : pl_measure_plan(plan);
}

static parlab_status create(parlab_plan **callers, struct request request,
                            const parlab_options *options)
{
    struct settings settings;
    struct cpu_plan *whole = calloc(1, sizeof *whole);
    parlab_plan *plan = (parlab_plan *)whole;
    parlab_status status = !callers ? PARLAB_INVALID_ARGUMENT
                           : !plan  ? PARLAB_NO_MEMORY
                                    : pl_read_options(options, omp_get_max_threads(), &settings);
    if (!status && !(status = open_plan(plan, &request, settings)) && !settings.callers_workspace)
        status = pl_reserve_workspace(plan);
    return pl_hand_over(plan, status, callers);
}

static struct plan_cache cache;

static bool is_plan_for(const parlab_plan *plan, const struct request *request,
                        struct settings settings)
{
    return plan->placed && plan->settings.threads == settings.threads &&
           plan->settings.isa == settings.isa &&
           !memcmp((const char *)&plan->request, (const char *)request, sizeof *request);
}

static parlab_status call(struct request request, struct operands operands,
                          const parlab_options *options)
{
    struct settings settings;
    parlab_status status = pl_read_options(options, omp_get_max_threads(), &settings);
    if (status)
        return status;
    parlab_plan *plan = pl_take_plan(&cache, sizeof(struct cpu_plan));
    if (!plan)
        return PARLAB_NO_MEMORY;
    if (!is_plan_for(plan, &request, settings) && !(status = open_plan(plan, &request, settings)) &&
        !(status = pl_check_operands(plan, &operands)))
        status = pl_reserve_workspace(plan);
    if (status == PARLAB_OK)
        status = execute(plan, &operands);
    pl_keep_plan(&cache, plan);
    return status;
}

void parlab_release_memory(void)
{
    pl_empty_cache(&cache);
    forget_isa_of_small_calls();
}

#define ENTRY(name) parlab_##name
#define WHERE
#define THERE
#define SHORTCUT(attempt) attempt
#include "library/entries.h"
