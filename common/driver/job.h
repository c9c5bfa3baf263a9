/* A job is one combination of problem, variant, size and settings: one row of the table. */
#ifndef PARLAB_JOB_H
#define PARLAB_JOB_H

#include <time.h>

#include "driver/backend.h"
#include "driver/options.h"
#include "io/npy.h"

/* How a run ended. */
struct ending {
    int64_t steps;      /* that were taken */
    double last_change; /* NaN without a tolerance */
    bool converged;
};

struct job {
    const struct options *options;
    const char *backend;
    const struct problem *problem;
    const struct variant *variant;
    const struct init *init;      /* one of these two is NULL */
    const struct npy_file *files; /* one for each input */
    uint64_t seed;
    enum check_mode check;
    int helpers;          /* threads that make the input and check the result */
    double magnitude;     /* of the input, once inspected... */
    int64_t liveliest;    /* ...and the index in this rank's share where most will happen */
    struct ending ending; /* of the latest run */
    struct task task;
};

struct measurement {
    time_t began;
    int count;
    double *samples;      /* seconds of each timed run, in order */
    struct timing median; /* each part's own */
    double spread;        /* (slowest - fastest) / median */
    double memory;        /* bytes of arrays and scratch on the rank that has most */
    struct ending ending;
    struct work work;
    double rate; /* NaN after a failed check */
    struct verdict verdict;
};

/* job.c */
/* A job with the problem's and the variant's defaults. Adjust it, then lay it out. */
struct job job_for(const struct options *options, const struct entry *entry);
int job_set_init(struct job *job, const char *name);
int job_set_threads(struct job *job, int threads);
/* Declares the arrays and gives this rank its share. Collective. */
int job_lay_out(struct job *job);
/* Why the variant cannot run the job, or NULL. Collective. */
const char *job_refusal(const struct job *job);
/* 0 if the job runs all its steps. */
double job_tolerance(const struct job *job);
/* A shell command that runs this job alone. Free it. */
char *job_command(const struct job *job);

/* job_size.c */
int job_use_files(struct job *job, const struct npy_file *files);
/* If the job has files, the size must agree with them. */
int job_set_size(struct job *job, const struct value *value);
/* Refuses an input file that has other dimensions. `form` names them, such as "(ny, nx)". */
int job_expect_dims(const struct job *job, int index, int dims, const char *form);

/* job_knobs.c */
bool has_setting(const struct variant *variant, const struct setting *setting);
/* Refuses a --set that none of the variants has. */
int check_settings(const struct options *options, const struct choice *chosen);
/* `already` marks the knobs that have been set, so that none is set twice. */
int job_set_knob(struct job *job, const char *name, const struct value *value, bool *already);

/* job_data.c */
/* Puts a box of the job's input number `index` into `array`. Returns a status. */
int job_load(const struct job *job, int index, const struct array *array, struct box box);
/* Warns if a file's numbers had to be rounded. Collective. */
void job_warn_of_rounding(const struct job *job);
/* Writes the result as it stands. Collective. */
int job_save(const struct job *job, const char *path);

/* job_memory.c: all but the last two are collective */
int job_admit(const struct job *job);
int job_allocate(struct job *job);
/* Readies every array for a run from the input. */
int job_fill(struct job *job, struct timing *timing);
/* Brings the result into main memory. */
int job_fetch(const struct job *job, struct timing *timing);
double job_bytes(const struct job *job);
void job_release(struct job *job, bool keep_for_check);

/* job_steps.c */
/* One run from the arrays as they stand, with snapshots if asked. Sets job->ending. Collective. */
int job_take_steps(struct job *job, bool with_frames, struct timing *timing);

/* job_run.c */
/* Times, checks and saves. A wrong result is in the verdict. Collective; free the samples. */
int job_run(struct job job, struct measurement *measurement);

#endif
