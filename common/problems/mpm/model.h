/* The constants of one simulation. The method works in the grid's units, in which a cell and a
 * step are both 1, and these convert to them. */
#ifndef PARLAB_MPM_MODEL_H
#define PARLAB_MPM_MODEL_H

#include <math.h>

#include "core/problem.h"

enum { PARTICLES, IDS };                                  /* the fields */
enum { CELL, YOUNG, POISSON, GRAVITY, DT, WALLS, SPEED }; /* the parameters */
enum { NO_WALLS, WALLS_ALL_ROUND, WALLS_AT_ORIGIN };      /* the values of WALLS */
enum { PL_MPM_PARTICLES, PL_MPM_HEAVIEST };               /* task->state */

/* A scene, or a file, decides the defaults. */
/* clang-format off */
#define MPM_PARAMETERS { \
    {"cell", "the side of a cell", NAN, 1e-12, 1e12}, \
    {"young", "Young's modulus", NAN, 1e-20, 1e20}, \
    {"poisson", "Poisson's ratio", NAN, 0, 0.499}, \
    {"gravity", "the acceleration towards -y", NAN, -1e20, 1e20}, \
    {"dt", "the length of a step", NAN, 1e-20, 1e20}, \
    {"walls", "0: none; 1: on every side; 2: only where a coordinate is 0", NAN, 0, 2, true}, \
    {"speed", "of a scene's bodies at the start", NAN, -1e20, 1e20}}
/* clang-format on */

struct model {
    int dims;
    struct box nodes;  /* all there are: node i is at i * cell, and one more lies past each end */
    struct box unheld; /* along each axis, a wall holds the nodes outside this */
    float cell, per_cell;
    float to_cells, from_cells; /* a velocity into cells a step, and back */
    float gravity;
    /* These also convert to the fixed point of the sums. */
    float mass_unit, mu, lambda;
    float largest; /* that a particle may add to a sum */
};

/* The floats in a particle: x, v, F by rows, m and V0. */
static inline int mpm_columns(int dims)
{
    return dims * (dims + 2) + 2;
}

static inline int mpm_dims(const struct task *task)
{
    return task->array[PARTICLES].shape[X] == mpm_columns(2) ? 2 : 3;
}

/* This worker's particles. Particle i was number ids_of(task)[i] in the input. */
static inline int64_t particle_count(const struct task *task)
{
    return box_extent(task->array[IDS].own, X);
}

static inline int64_t *ids_of(const struct task *task)
{
    return (int64_t *)task->array[IDS].data;
}

/* Call it after each step: the progress line and the messages give this number. */
static inline void count_step(struct task *task)
{
    __atomic_store_n(&task->steps_done, task->steps_done + 1, __ATOMIC_RELAXED);
}

/* Lamé's moduli. */
HOST_AND_DEVICE static inline double mpm_mu(const double *parameter)
{
    return parameter[YOUNG] / (2 * (1 + parameter[POISSON]));
}

HOST_AND_DEVICE static inline double mpm_lambda(const double *parameter)
{
    return 2 * mpm_mu(parameter) * parameter[POISSON] / (1 - 2 * parameter[POISSON]);
}

static inline struct box all_nodes(const struct task *task)
{
    struct box nodes = box_grow(box_whole(task->size), mpm_dims(task), 1);
    for (int a = 0; a < mpm_dims(task); a++)
        nodes.hi[a]++;
    return nodes;
}

/* The heaviest particle gets as many bits as cannot overflow 63, even if every particle is at one
 * node. Nothing here changes during a run, so a continued run has the same scale. */
static inline struct model model_of(const struct task *task)
{
    const double *parameter = task->parameter, h = parameter[CELL], dt = parameter[DT];
    const int count_bits = ilogb((double)task->state[PL_MPM_PARTICLES].integer + 1) + 1;
    const int bits = (int)min64(48, 61 - count_bits);
    const double unit = ldexp(1, bits - 1 - ilogb(task->state[PL_MPM_HEAVIEST].real));
    const double impulse = unit * dt * dt / (h * h);

    struct model model = {mpm_dims(task), all_nodes(task), all_nodes(task)};
    for (int a = 0; a < model.dims && parameter[WALLS] != NO_WALLS; a++) {
        model.unheld.lo[a] = 1;
        if (parameter[WALLS] == WALLS_ALL_ROUND)
            model.unheld.hi[a] = task->size[a];
    }
    model.cell = (float)h, model.per_cell = (float)(1 / h);
    model.to_cells = (float)(dt / h), model.from_cells = (float)(h / dt);
    model.gravity = (float)(parameter[GRAVITY] * dt * dt / h);
    model.mass_unit = (float)unit, model.largest = (float)ldexp(1, bits);
    model.mu = (float)(mpm_mu(parameter) * impulse);
    model.lambda = (float)(mpm_lambda(parameter) * impulse);
    return model;
}

#endif
