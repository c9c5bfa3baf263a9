/* Sends every key straight to its rank: MPI_Alltoallv, without its limit of 2^31 on a count. */
#ifndef PARLAB_SORT_EXCHANGE_H
#define PARLAB_SORT_EXCHANGE_H

#include "core/memory.h"
#include "ranks.h"

enum { PARTNERS_AT_ONCE = 16 }; /* more messages would only queue up, in MPI and in the network */

struct exchange {
    int64_t *cuts;    /* keys cuts[r] to cuts[r + 1] - 1 go to rank r; the caller fills it in */
    int64_t *arrived; /* and those from rank r end up at arrived[r] to arrived[r + 1] - 1 */
    int64_t *counts;
};

static inline struct exchange exchange_in(struct arena *arena, int ranks)
{
    struct exchange exchange;
    exchange.cuts = CARVE(arena, int64_t, ranks + 1);
    exchange.arrived = CARVE(arena, int64_t, ranks + 1);
    exchange.counts = CARVE(arena, int64_t, ranks);
    return exchange;
}

static inline void exchange_keys(const struct task *task, const struct exchange *x, double *to,
                                 const double *keys)
{
    MPI_Comm comm = task_comm(task);
    for (int r = 0; r < task->ranks; r++)
        x->counts[r] = x->cuts[r + 1] - x->cuts[r];
    MPI_Alltoall(x->counts, 1, MPI_INT64_T, x->arrived + 1, 1, MPI_INT64_T, comm);

    const int p = task->ranks;
    x->arrived[0] = 0;
    for (int r = 0; r < p; r++)
        x->arrived[r + 1] += x->arrived[r];

    /* Each rank starts with the next one, so that they do not all send to rank 0 first. */
    for (int first = 1; first <= p; first += PARTNERS_AT_ONCE) {
        MPI_Request requests[2 * PARTNERS_AT_ONCE];
        const int last = (int)min64(p, first + PARTNERS_AT_ONCE - 1);
        int started = 0;
        for (int i = first; i <= last; i++) {
            const int r = (task->rank + p - i) % p;
            const int64_t count = x->arrived[r + 1] - x->arrived[r];
            if (count)
                pl_irecv_doubles(to + x->arrived[r], count, r, comm, &requests[started++]);
        }
        for (int i = first; i <= last; i++) {
            const int r = (task->rank + i) % p;
            if (x->counts[r])
                pl_isend_doubles(keys + x->cuts[r], x->counts[r], r, comm, &requests[started++]);
        }
        for (int i = 0; i < started; i++)
            /* NOLINTNEXTLINE(clang-analyzer-optin.mpi.MPI-Checker): started in another file */
            MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
    }
}

#endif
