/* A backend says where data lives, what the clock is, and how workers agree. Each program links
 * the driver with exactly one. */
#ifndef PARLAB_BACKEND_H
#define PARLAB_BACKEND_H

#include "core/task.h"

struct team_operations;
struct writer;

/* Seconds. */
struct timing {
    double run;
    double communication;     /* the part of `run` spent inside MPI */
    double copy_in, copy_out; /* to and from a device, outside `run` */
};

/* Memory that host code cannot touch. */
struct device {
    const char *(*name)(void);
    double (*free_bytes)(void);
    void *(*allocate)(size_t bytes);
    void (*release)(void *memory);
    /* In any direction. Adds to *seconds and returns a status. */
    int (*copy)(void *to, const void *from, size_t bytes, double *seconds);
    /* The largest |a[i] - b[i]|, or NaN if any is. Returns a status. */
    int (*largest_difference)(const float *a, const float *b, int64_t count, float *largest);
};

/* A cluster that exists only inside this process. Its ranks share the real machine's memory. */
struct simulator {
    const char *(*launcher)(void); /* the command that started the simulation, or NULL */
    int (*rank)(void);             /* known before the team has joined */
    int (*cpus_of_node)(void);
    void (*describe)(struct writer *writer);
};

struct backend {
    const char *name, *program, *summary;
    const char *examples; /* for --help */
    const struct team_operations *team;
    bool distributed;                  /* it has ranks, and time spent communicating */
    const struct device *device;       /* NULL if variants compute in main memory */
    const struct simulator *simulator; /* NULL if the workers and their times are real */

    /* Optional: readies the hardware, or says why it is UNAVAILABLE. */
    int (*open)(void);
    /* Runs the variant to completion and adds its time. Returns a status, not yet agreed. */
    int (*run)(const struct variant *variant, struct task *task, struct timing *timing);
    /* Optional: further fields for a record's "machine". */
    void (*describe)(struct writer *writer);
    /* Optional: tells a profiler that a phase has ended, and that this one, if any, begins. */
    void (*mark)(const char *phase);
};

extern const struct backend backend;

#endif
