/* The team of one process, for the backends without MPI. */
#include "driver/team.h"

#include <string.h>

#include "core/threads.h"
#include "driver/machine.h"
#include "driver/status.h"
#include "io/draft.h"

struct team team = {.operations = &single_process, .ranks = 1, .ranks_on_node = 1};

static int join(void)
{
    const struct launch launch = launch_from_environment();
    if (launch.variable && launch.rank == 0)
        warning("a launcher has started several copies of this program (%s is set), and each does "
                "the whole job; parlab-mpi is the one that shares it",
                launch.variable);
    team.threads = (int)min64(omp_get_max_threads(), omp_get_thread_limit());
    return DONE;
}

static void leave(void)
{
}

static double reduce(double value, enum reduction how)
{
    (void)how;
    return value;
}

static void broadcast(void *bytes, size_t count, int root)
{
    (void)bytes, (void)count, (void)root;
}

static void move(const struct array *to, const struct array *from)
{
    if (to != from)
        pl_array_copy(to, from, box_meet(to->held, from->own), 1);
}

static void fronts_first(const struct array *line, int64_t front, double *copy)
{
    (void)line, (void)front, (void)copy;
}

static const char *write_whole(const struct draft *draft, int64_t offset, const struct array *array)
{
    (void)offset;
    const int error = write_all(draft->fd, array->data, array_bytes(array));
    return error ? strerror(error) : NULL;
}

const struct team_operations single_process = {
    join, leave, wall_seconds, reduce, broadcast, move, fronts_first, write_whole,
};
