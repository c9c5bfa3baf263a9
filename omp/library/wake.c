/* Linux may put two of a team's threads on one core, as when another library's threads are still
 * spinning on the others. GCC's barriers then spin while the thread that they wait for cannot run,
 * and each costs milliseconds. The threads are the caller's, so we must not leave them bound. */
#include "library/wake.h"

#include <sched.h>
#include <stdbool.h>

#include "core/clock.h"
#include "core/threads.h"

static const double AWAKE_SECONDS = 1e-3; /* for which idle threads spin, at least */

static __thread struct {
    int threads;
    double until;
} awake;

struct team {
    bool taken[CPU_SETSIZE];
    int arrivals;
};

static bool take_core(struct team *team, int cpu)
{
    return (unsigned)cpu >= CPU_SETSIZE ||
           !__atomic_exchange_n(&team->taken[cpu], true, __ATOMIC_RELAXED);
}

/* A barrier that lets another thread have the core. */
static void yield_until_all_arrive(struct team *team, int times)
{
    __atomic_add_fetch(&team->arrivals, 1, __ATOMIC_ACQ_REL);
    while (__atomic_load_n(&team->arrivals, __ATOMIC_ACQUIRE) < times * omp_get_num_threads())
        sched_yield();
}

static void move_to_free_core(struct team *team)
{
    cpu_set_t allowed, one;
    if (sched_getaffinity(0, sizeof allowed, &allowed))
        return;
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
        if (CPU_ISSET(cpu, &allowed) && take_core(team, cpu)) {
            CPU_ZERO(&one);
            CPU_SET(cpu, &one);
            sched_setaffinity(0, sizeof one, &one);
            sched_setaffinity(0, sizeof allowed, &allowed);
            return;
        }
}

void pl_wake_team(int threads)
{
    if (threads <= awake.threads && wall_seconds() < awake.until)
        return;
    struct team team = {0};
#pragma omp parallel num_threads(threads)
    {
        const bool alone = take_core(&team, sched_getcpu());
        yield_until_all_arrive(&team, 1);
        if (!alone)
            move_to_free_core(&team);
        yield_until_all_arrive(&team, 2);
    }
}

void pl_note_team_awake(int threads)
{
    awake.threads = threads;
    awake.until = wall_seconds() + AWAKE_SECONDS;
}
