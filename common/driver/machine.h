/* What the operating system says about this machine. */
#ifndef PARLAB_MACHINE_H
#define PARLAB_MACHINE_H

#include <time.h>

#include "driver/label.h"

struct allowance {
    double bytes;
    const char *name; /* of the limit, for a message */
};

struct machine {
    struct label host, cpu, system;
    int cpus_online;
    double memory_installed;
    struct allowance node_memory;    /* shared by the ranks on this node */
    struct allowance process_memory; /* this process's own */
};

/* Read once, on the first call. */
const struct machine *machine(void);

/* The lower of the available memory and the cgroup's limit, from /proc and /sys under `root`. */
struct allowance node_memory_under(const char *root);

static inline double wall_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#endif
