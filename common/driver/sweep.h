/* Turns the lists on a command line into every combination of their values. */
#ifndef PARLAB_SWEEP_H
#define PARLAB_SWEEP_H

#include "driver/job.h"

struct sweep {
    int count;
    struct job *jobs; /* free it */
    struct npy_file files[MAX_INPUTS];
};

/* Every job is laid out and admitted, so that a mistake in the last does not wait for the first to
 * run. Collective. */
int sweep_plan(const struct options *options, struct sweep *sweep);

#endif
