/* Sorting among many ranks, where a message to each would carry only a few keys. Keys first go to
 * the right group of ranks, and each group then sorts on its own:
 *
 *     ranks     0 1 2 | 3 4 5 | 6 7 8      a rank sends to 3 groups, and then to 3 ranks, not to 9
 *
 * A key travels twice, but a rank sends about 2 sqrt(p) messages instead of p. */
#ifndef PARLAB_SORT_GROUPS_H
#define PARLAB_SORT_GROUPS_H

#include <limits.h>

#include "core/memory.h"
#include "move.h"
#include "problems/sort/sort.h"

enum { TAG_FOR_GROUP = 1 };

struct groups {
    int size, count;       /* the last may be smaller */
    int64_t *firsts;       /* each rank's first place in the sorted whole, and then the end */
    int64_t *ends, *spare; /* for each group */
    MPI_Request *requests;
};

static inline struct groups groups_in(struct arena *arena, const struct task *task, int most)
{
    struct groups groups = {0};
    groups.firsts = CARVE(arena, int64_t, task->ranks + 1);
    groups.ends = CARVE(arena, int64_t, most);
    groups.spare = CARVE(arena, int64_t, most);
    groups.requests = CARVE(arena, MPI_Request, task->ranks + most + key_room(task) / INT_MAX);
    return groups;
}

static inline void form_groups(const struct task *task, struct groups *groups, int most)
{
    groups->size = (int)ceil_div(task->ranks, most);
    groups->count = (int)ceil_div(task->ranks, groups->size);
    const int64_t first = first_key(task);
    MPI_Allgather(&first, 1, MPI_INT64_T, groups->firsts, 1, MPI_INT64_T, task_comm(task));
    groups->firsts[task->ranks] = all_keys(task);
}

static inline int64_t first_of_group(const struct groups *groups, int group)
{
    return groups->firsts[(int64_t)group * groups->size];
}

/* Keys cuts[g] to cuts[g + 1] - 1 go to group g. There they follow those of the lower ranks, which
 * gives each a place, and so a rank. Every rank gets as many keys as it had, in any order. */
static inline void send_to_groups(const struct task *task, const struct groups *groups,
                                  const int64_t *cuts, double *to, const double *keys)
{
    MPI_Comm comm = task_comm(task);
    for (int g = 0; g < groups->count; g++)
        groups->ends[g] = cuts[g + 1] - cuts[g];
    pl_running_sums(comm, groups->ends, groups->spare, groups->count);

    int started = 0;
    for (int g = 0; g < groups->count; g++) {
        const int64_t shift = first_of_group(groups, g) + groups->ends[g] - cuts[g + 1];
        int rank = g * groups->size;
        for (int64_t i = cuts[g], count; i < cuts[g + 1]; i += count) {
            while (groups->firsts[rank + 1] <= i + shift)
                rank++;
            count = min64(min64(cuts[g + 1], groups->firsts[rank + 1] - shift) - i, INT_MAX);
            MPI_Isend(keys + i, (int)count, MPI_DOUBLE, rank, TAG_FOR_GROUP, comm,
                      &groups->requests[started++]);
        }
    }
    for (int64_t got = 0; got < key_count(task);) {
        MPI_Status status;
        int count;
        MPI_Recv(to + got, (int)min64(key_count(task) - got, INT_MAX), MPI_DOUBLE, MPI_ANY_SOURCE,
                 TAG_FOR_GROUP, comm, &status);
        MPI_Get_count(&status, MPI_DOUBLE, &count);
        got += count;
    }
    for (int i = 0; i < started; i++)
        MPI_Wait(&groups->requests[i], MPI_STATUS_IGNORE);
}

/* What is left for this rank's group to do, on a new communicator that the caller frees. */
static inline struct task task_of_group(const struct task *task, const struct groups *groups,
                                        MPI_Comm *comm)
{
    const int group = task->rank / groups->size, leader = group * groups->size;
    const int64_t *firsts = groups->firsts + leader;
    MPI_Comm_split(task_comm(task), group, task->rank, comm);
    struct task rest = *task;
    rest.context = comm;
    rest.rank = task->rank - leader;
    rest.ranks = (int)min64(groups->size, task->ranks - leader);
    rest.size[X] = firsts[rest.ranks] - firsts[0];
    rest.set_aside = 0;
    rest.array[KEYS] =
        array_of_doubles(keys_of(task), firsts[rest.rank] - firsts[0], key_count(task));
    return rest;
}

#endif
