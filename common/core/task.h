/* What a variant is, and what it is given. This is all of the harness that a variant sees. */
#ifndef PARLAB_TASK_H
#define PARLAB_TASK_H

#include "core/array.h"
#include "core/isa.h"

enum { MAX_ARRAYS = 16, MAX_KNOBS = 4, MAX_PARAMETERS = 16, MAX_THREADS = 4096 };

union pl_word {
    int64_t integer;
    double real;
};

/* Where a member has two names, the second is an earlier one that learners' files may use. */
struct task {
    int64_t size[AXES]; /* in --size order; unused axes are 1 */
    int64_t steps;
    uint64_t seed;                    /* for random numbers */
    double parameter[MAX_PARAMETERS]; /* in the order of the problem's declaration */
    struct array array[MAX_ARRAYS];   /* its fields, likewise; on the GPU under CUDA */
    int knob[MAX_KNOBS];              /* in the order of the variant's descriptor */
    void *scratch;                    /* as much as the variant asked for */
    union {
        union pl_word state[4]; /* what the problem found out about the input; it names them */
        int64_t set_aside;
    };
    int threads;
    enum isa isa;

    int rank, ranks; /* ranks that a variant's `share` leaves idle are not counted, and never run */
    int cuts[AXES];  /* the ranks form a grid of this shape, X fastest */
    int halo;        /* layers held around the share */

    union {
        const void *comm; /* under MPI; see task_comm() */
        const void *context;
    };
    void *stream;       /* under CUDA; see task_stream() */
    int64_t steps_done; /* read by the progress line */

    /* A run may set these. */
    size_t allocated;    /* the most bytes that it took by itself, for the record */
    const char *failure; /* why it gave up, such as a lack of memory */
};

/* A whole number that --set can change. */
struct knob {
    const char *name;
    union {
        int default_value;
        int fallback;
    };
    int min, max;
    const char *help;
    const char *const *names; /* optional: a name for each value from 0 to max */
};

struct variant {
    const char *name;
    const char *idea; /* one line */
    void (*run)(struct task *task);

    /* The rest is optional. */
    bool exact;       /* must match the reference bit for bit, not just within rounding */
    bool threaded;    /* uses task->threads */
    bool per_isa;     /* uses task->isa */
    bool first_touch; /* each thread, not the main one, is the first to write its part of memory */
    struct knob knobs[MAX_KNOBS];
    void (*share)(struct task *task);           /* MPI: narrows the arrays to this rank's part */
    size_t (*scratch)(const struct task *task); /* bytes, allocated before the clock starts */
    const char *(*refuse)(const struct task *task); /* why it cannot run this task, or NULL */
    const char *(*version)(void);                   /* of the library that a peer calls */
    /* CUDA: `run` copies to the GPU and back by itself, so the time includes that. Only the scratch
     * is on the GPU. An array has its `host` but no `data`, and a temporary one has neither. */
    bool includes_transfer;
    /* Matmul, for a method whose error is bounded only in the norm: an element may be off by a
     * further so many times DBL_EPSILON max|A| max|B|. */
    double (*norm_error)(const struct task *task);
};

/* Ends the file BACKEND/PROBLEM/[NN_]NAME.c, which is how the registry finds the descriptor. */
#ifdef __cplusplus
#define VARIANT(backend, problem, name) extern "C" const variant pl_##backend##_##problem##_##name
#else
#define VARIANT(backend, problem, name) const struct variant pl_##backend##_##problem##_##name
#endif

/* Marks a function that kernels may call too. */
#ifdef __CUDACC__
#define HOST_AND_DEVICE __host__ __device__
#elif defined(_OPENACC)
#define HOST_AND_DEVICE _Pragma("acc routine seq")
#else
#define HOST_AND_DEVICE
#endif

/* One worker, one thread, default knobs, and no arrays yet. */
static inline void task_defaults(struct task *task, const struct variant *variant)
{
    task->threads = task->ranks = 1;
    for (int axis = 0; axis < AXES; axis++)
        task->cuts[axis] = 1;
    for (int i = 0; i < MAX_KNOBS; i++)
        task->knob[i] = variant->knobs[i].default_value;
}

/* A choice for a variant's `share`: rank 0 has everything. ranks.h has the others. */
#ifdef __cplusplus
extern "C" void pl_share_nothing(struct task *task);
#else
void pl_share_nothing(struct task *task);
#endif

static inline size_t scratch_bytes(const struct variant *variant, const struct task *task)
{
    return variant->scratch && task->rank < task->ranks ? variant->scratch(task) : 0;
}

#endif
