/* The tuned sort, with one exchange between its two phases.
 *
 * What changed: no key is sorted twice. As in omp/sort/04_tuned.c, keys are first dealt into
 * buckets by value, and then each bucket is sorted. Here all ranks use the same buckets, and the
 * keys move to their ranks between those phases. Each rank gets exactly its share, on any input.
 * Read sort_directly() first. sort_in_groups() is only for many ranks with few keys each.
 *
 * What limits it: the keys cross memory four times, not twice: to deal, to pack, to send and to
 * finish. */
#include <math.h>

#include "algorithms/exchange.h"
#include "algorithms/shared_buckets.h"

enum { KNOB_FAN = KNOB_BLOCK + 1 };
enum { FEW_RANKS = 64, WORTH_A_MESSAGE = 1024 /* keys */ };

/* The most parts into which keys are divided at a time. */
static int fan_of(const struct task *task)
{
    const int64_t p = task->ranks, asked = task->knob[KNOB_FAN];
    if (asked)
        return (int)min64(p, max64(2, asked));
    const bool direct = p <= FEW_RANKS || task->size[X] / p / p >= WORTH_A_MESSAGE;
    return direct ? (int)p : (int)ceil(sqrt((double)p));
}

struct workspace {
    int fan;
    struct groups groups;
    struct exchange exchange;
    struct shared_buckets shared;
};

static struct workspace workspace_in(struct arena *arena, const struct task *task)
{
    struct workspace work = {fan_of(task)};
    work.groups = pl_groups_in(arena, task, work.fan);
    work.exchange = pl_exchange_in(arena, work.fan);
    work.shared = pl_shared_buckets_in(arena, task, work.fan);
    return work;
}

/* Each rank is a group of its own, so every key goes straight to its rank. */
static void sort_directly(const struct task *task, struct workspace *work)
{
    pl_partition_keys(task, &work->shared, &work->groups, work->exchange.cuts);
    pl_exchange_keys(task, &work->exchange, work->shared.sorter.copy, keys_of(task));
    pl_finish_buckets(task, &work->shared, work->exchange.arrived);
}

static void sort(const struct task *task, struct workspace *work);

/* Every key goes to the right group of ranks, and each group then sorts its keys on its own. */
static void sort_in_groups(const struct task *task, struct workspace *work)
{
    double *received = work->shared.sorter.copy;
    pl_partition_keys(task, &work->shared, &work->groups, work->exchange.cuts);
    pl_send_to_groups(task, &work->groups, work->exchange.cuts, received, keys_of(task));
    if (key_count(task))
        memcpy(keys_of(task), received, key_count(task) * sizeof *received);

    MPI_Comm group;
    const struct task rest = pl_task_of_group(task, &work->groups, &group);
    sort(&rest, work);
    MPI_Comm_free(&group);
}

static void sort(const struct task *task, struct workspace *work)
{
    if (task->ranks == 1 || all_keys(task) == 0) {
        pl_sort(&work->shared.sorter, keys_of(task), key_count(task));
        return;
    }
    pl_form_groups(task, &work->groups, work->fan);
    if (work->groups.size == 1)
        sort_directly(task, work);
    else
        sort_in_groups(task, work);
}

static void run(struct task *task)
{
    struct workspace work = workspace_in(&(struct arena){task->scratch}, task);
    sort(task, &work);
}

static size_t scratch(const struct task *task)
{
    struct arena arena = {.measuring = true};
    workspace_in(&arena, task);
    return arena.used;
}

VARIANT(mpi, sort, tuned) = {
    .name = "tuned",
    .idea = "one exchange between the phases of the vector sample sort, with exact shares",
    .run = run,
    .exact = true,
    .threaded = true,
    .per_isa = true,
    .first_touch = true,
    .knobs = SORTER_KNOBS,
    .knobs[KNOB_FAN] = {"fan", 0, 0, 1 << 20,
                        "most ranks or groups that one exchange feeds; 0 chooses"},
    .share = pl_share_keys,
    .scratch = scratch,
};
