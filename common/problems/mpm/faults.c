#include "problems/mpm/faults.h"

#include "problems/mpm/fault_tests.h"

static ALWAYS_INLINE const struct particle *particle_at(const struct array *particles, int64_t i)
{
    return array_at(particles, 0, i, 0);
}

static struct mpm_fault find(const struct team *team, const struct task *task,
                             const struct array *particles, int threads, fault_test *test)
{
    const struct model model = test == malformed ? (struct model){0} : model_of(task);
    int64_t first = MPM_MOST_PARTICLES;
    (void)threads;
#pragma omp parallel for num_threads(threads) if (particle_count(task) > 4096) reduction(min       \
                                                                                         : first)
    for (int64_t i = particles->own.lo[Y]; i < particles->own.hi[Y]; i++)
        if (i < first && test(task, &model, particle_at(particles, i)))
            first = i;
    struct mpm_fault fault = {NULL, (int64_t)team_min(team, (double)first)};
    if (fault.particle == MPM_MOST_PARTICLES)
        return fault;
    struct particle p = {{0}};
    if (first == fault.particle)
        p = *particle_at(particles, first);
    team->broadcast(team, &p, sizeof p, team_first(team, first == fault.particle));
    fault.what = test(task, &model, &p);
    memcpy(fault.row, &p, sizeof p);
    return fault;
}

struct mpm_fault MPM_NAME(fault_of_input)(const struct team *team, struct task *task,
                                          const struct array *particles, int threads)
{
    const struct mpm_fault fault = find(team, task, particles, threads, malformed);
    if (fault.what)
        return fault;
    float heaviest = 0;
    for (int64_t i = particles->own.lo[Y]; i < particles->own.hi[Y]; i++)
        heaviest = most(heaviest, particle_at(particles, i)->m);
    task->state[PL_MPM_HEAVIEST].real = team_max(team, heaviest);
    return find(team, task, particles, threads, unsuitable);
}

struct mpm_fault MPM_NAME(fault_of_result)(const struct team *team, const struct task *task,
                                           const struct array *particles, int threads)
{
    return find(team, task, particles, threads, unsound);
}
