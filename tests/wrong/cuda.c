#include "entries.h"

/* In kernels.cu. */
void wrong_last_row(struct task *task);
void wrong_bad_launch(struct task *task);
void wrong_wild(struct task *task);
void wrong_wait(struct task *task, int nanoseconds);
void wrong_wait_aside(struct task *task, int nanoseconds);

static void slow_aside(struct task *task)
{
    wrong_wait_aside(task, SLOW_STEP_NANOSECONDS);
}

static void slow(struct task *task)
{
    wrong_wait(task, SLOW_STEP_NANOSECONDS);
}

/* Far longer than the limit that its test sets, but a failing test still frees the GPU. */
static void stuck(struct task *task)
{
    (void)task;
    wrong_wait(&(struct task){.steps = 15}, 2000000000);
}

const struct registered_problem pl_problems[] = {REGISTERED(diffusion), {0}};

const struct entry pl_registry[] = {
    WRONG("last-row", .run = wrong_last_row),
    WRONG("bad-launch", .run = wrong_bad_launch),
    WRONG("wild", .run = wrong_wild),
    WRONG("slow", .run = slow),
    WRONG("slow-aside", .run = slow_aside, .exact = true),
    WRONG("stuck", .run = stuck),
    {0},
};

const struct probe *const pl_probes[] = {NULL};
