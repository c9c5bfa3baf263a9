/* What can be wrong with one particle. Each test returns words that continue "particle 7 ...", or
 * NULL. faults.c applies them on the CPU, and the CUDA library on the GPU. */
#ifndef PARLAB_MPM_FAULT_TESTS_H
#define PARLAB_MPM_FAULT_TESTS_H

#include "problems/mpm/mpm.h"

/* A pressure wave may cross this much of a cell in a step. With more, every scene blows up. */
#define MOST_COURANT_NUMBER 0.8
/* A lighter particle would keep too few of the sums' bits. */
#define LIGHTEST 0x1p-16

HOST_AND_DEVICE static inline bool is_normal(float number)
{
    return fabsf(number) >= FLT_MIN && isfinite(number);
}

typedef const char *fault_test(const struct task *task, const struct model *model,
                               const struct particle *p);

HOST_AND_DEVICE static inline const char *
unsound(const struct task *task, const struct model *model, const struct particle *p)
{
    (void)task;
    const struct load load = load_of(model, p);
    const bool inside = is_inside(model, &model->nodes, p);
    if (load.bearable && inside)
        return NULL;
    for (int c = 0; c < COLUMNS; c++)
        if (!isfinite(((const float *)p)[c]))
            return "has a number that is NaN or infinite";
    for (int a = 0; a < DIMS; a++)
        if (!is_within(p->v[a] * model->to_cells, 1))
            return "moves more than a cell in a step, so the run is unstable; lower --dt";
    if (!(determinant(p->F) >= FLT_MIN))
        return "is crushed flat or inside out: J is not above 0. Lower --dt, or else raise "
               "--young or lower the speeds";
    if (!load.bearable)
        return "has a stress that would overflow the grid's sums; lower --dt";
    for (int a = 0; a < DIMS; a++)
        if (p->x[a] < 0)
            return "is outside the grid, below 0; add walls with --walls 1, or start further from "
                   "0";
    return "is outside the grid; add walls with --walls 1, or raise --size and keep --cell";
}

HOST_AND_DEVICE static inline const char *
malformed(const struct task *task, const struct model *model, const struct particle *p)
{
    (void)task, (void)model;
    for (int c = 0; c < COLUMNS; c++)
        if (!isfinite(((const float *)p)[c]))
            return "has a number that is NaN, infinite or too large for a float; mend the input";
    return p->m >= FLT_MIN && p->V0 >= FLT_MIN
               ? NULL
               : "needs a mass and a volume above 0; they are the last two columns";
}

HOST_AND_DEVICE static inline const char *
unsuitable(const struct task *task, const struct model *model, const struct particle *p)
{
    const double *parameter = task->parameter, reach = MOST_COURANT_NUMBER / model->to_cells;
    if (!is_normal(model->mass_unit) || !is_normal(model->mu) || !isfinite(model->lambda) ||
        !is_normal(model->to_cells) || !is_normal(model->from_cells))
        return "has a mass that is out of all scale with --young, --cell and --dt; choose other "
               "units";
    if (p->m < LIGHTEST * task->state[PL_MPM_HEAVIEST].real)
        return "is over 65,536 times lighter than the heaviest, which the grid's sums cannot "
               "resolve; bring the masses closer";
    if ((mpm_lambda(parameter) + 2 * mpm_mu(parameter)) * p->V0 > reach * reach * p->m)
        return "would be unstable: sound in it crosses over 0.8 of a cell in a step. Lower --dt, "
               "to about 0.2 cell / sqrt(young / density), or less if --poisson is near 0.5";
    if (!is_inside(model, &model->nodes, p))
        return "is outside the grid, which reaches from 0 to --size times --cell; raise one of "
               "those, or move it";
    return unsound(task, model, p);
}

#endif
