/* What parlab-mpi asks of SimGrid, whose ranks take turns in one process. */
#include <simgrid/actor.h>
#include <simgrid/host.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "config.h"
#include "driver/status.h"
#include "driver/writer.h"
#include "world.h"

#ifdef PROGRAM_LOADER
/* SimGrid loads a program as a shared object, a copy for each rank. One that names its loader can
 * also be run, which --help, list and info need. */
static const char loader[] __attribute__((section(".interp"), used)) = PROGRAM_LOADER;
#endif

/* SimGrid reports a deadlock, and then exits as if all were well. */
__attribute__((destructor)) static void fail_if_stuck(void)
{
    if (in_team) {
        fflush(stdout);
        _exit(FAILED);
    }
}

static const char *launcher(void)
{
    return getenv("PARLAB_LAUNCHER");
}

static int rank(void)
{
    return launcher() ? (int)sg_actor_self_get_pid() - 1 : 0;
}

static int cpus_of_node(void)
{
    return sg_host_core_count(sg_host_self());
}

/* Between the first node and the last, as pingpong measures it. */
static void describe(struct writer *writer)
{
    if (!launcher())
        return;
    sg_host_t *nodes = sg_host_list(), last = nodes[sg_host_count() - 1];
    put_number(writer, "network_latency", sg_host_get_route_latency(nodes[0], last));
    put_number(writer, "network_bandwidth", sg_host_get_route_bandwidth(nodes[0], last));
    free(nodes);
}

const struct simulator simgrid = {launcher, rank, cpus_of_node, describe};
