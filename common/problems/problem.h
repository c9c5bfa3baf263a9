/* A problem is the mathematics: its parameters, input, amount of work, and check. */
#ifndef PARLAB_PROBLEM_H
#define PARLAB_PROBLEM_H

#include "core/task.h"

enum { NO_STEPS = -1, MAX_INPUTS = 2 };

/* An index past every real one, so that a minimum over threads and ranks finds the first. */
#define NO_CELL (INT64_C(1) << 62)

struct job;

/* One choice of --init. It makes `count` cells of a row from their global position alone. */
struct init {
    const char *name, *help;
    void (*make)(const struct job *job, int array, const int64_t at[AXES], int64_t count,
                 void *cells);
};

/* A real number with an option of its own, --NAME. */
struct parameter {
    const char *name, *help;
    double fallback, min, max;
};

/* For problems that can stop before --steps, once a step changes little. */
struct stop_rule {
    int tolerance; /* the parameter that holds it; 0 there means never */
    int interval;  /* the change is tested after each multiple of this, and after the last step */
    /* The largest change in the step that was just run on its own. Collective. */
    int (*last_change)(const struct job *job, double *change);
};

struct work {
    double units; /* per second, this is the rate */
    double flops; /* NaN where the work is not arithmetic */
    double bytes; /* the least that must cross the memory bus */
};

enum outcome { CHECK_OFF, CHECK_IDENTICAL, CHECK_CLOSE, CHECK_FAILED };

struct verdict {
    enum outcome outcome;
    double coverage;     /* the fraction of the result compared with the reference */
    double max_error;    /* among what was compared */
    int64_t wrong_index; /* of a failure, in memory order; negative if no one cell is to blame */
    char why[320];
};

/* One case of the `check` command. */
struct trial {
    int64_t size[AXES];
    int64_t steps;
    const char *init;
    double parameter[MAX_PARAMETERS]; /* 0: the default */
};

struct problem {
    const char *name, *summary;
    const char *unit;      /* of the rate */
    const char *size_form; /* such as NXxNY */
    int dims;              /* numbers in a size */
    int64_t size[AXES];
    bool may_be_empty;           /* a size can be 0 */
    int64_t steps;               /* or NO_STEPS */
    const char *operand;         /* the option that bare numbers after the name stand for */
    const struct init *inits;    /* the default first; ends with an empty entry */
    const struct trial *awkward; /* likewise ends with an empty entry */
    struct parameter parameters[MAX_PARAMETERS];
    const struct stop_rule *stop_rule; /* optional */
    int inputs; /* the first arrays, which --input or --init fills; others start as zeros */
    int result; /* the array that is checked and written */

    /* Describes the arrays of a task of this size. */
    void (*declare)(struct task *task);
    /* Sets the size from the input files, or refuses their shapes. */
    int (*size_from_files)(struct job *job);
    struct work (*work)(const struct job *job);

    /* Every rank calls these three together. They return an agreed status; a wrong result is a
     * verdict, not a status. Even with --check off, `check` fails a result that overflowed. */
    int (*arrange_input)(struct job *job); /* optional: before every run, in main memory */
    int (*inspect_input)(struct job *job); /* optional: before the first run */
    int (*check)(const struct job *job, struct verdict *verdict);
    /* The memory that `check` adds on this rank. */
    double (*check_bytes)(const struct job *job);
};

#endif
