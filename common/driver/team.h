/* The processes that run one command together: MPI's ranks, or a single process. */
#ifndef PARLAB_TEAM_H
#define PARLAB_TEAM_H

#include "core/array.h"

struct draft;
/* A sum on a node is over the ranks that share real memory, as all simulated ones do. */
enum reduction { REDUCE_MAX, REDUCE_SUM, REDUCE_SUM_ON_NODE };

/* All but the clock are collective. */
struct team_operations {
    int (*join)(void); /* fills in `team`; returns a status */
    void (*leave)(void);
    double (*seconds)(void); /* the clock of a timed run, which may be simulated */
    double (*reduce)(double value, enum reduction how);
    void (*broadcast)(void *bytes, size_t count, int root);
    /* Fills the cells that each rank holds in `to` from the ranks that own them in `from`. Given
     * one array twice, it refreshes the halos. */
    void (*move)(const struct array *to, const struct array *from);
    /* Rearranges a line of doubles so that every rank's first `front` come before all the others.
     * `copy` is as long as this rank's share. */
    void (*fronts_first)(const struct array *line, int64_t front, double *copy);
    /* Writes every rank's own cells after the header that rank 0 has put into its open draft.
     * Returns what went wrong on this rank, or NULL. */
    const char *(*write)(const struct draft *draft, int64_t offset, const struct array *array);
};

extern struct team {
    const struct team_operations *operations;
    int rank, ranks, ranks_on_node;
    int threads;  /* the default for --threads */
    int cpus;     /* the fewest that any rank may run on */
    bool crowded; /* some node has more ranks than CPUs that they may run on */
} team;

extern const struct team_operations single_process;

static inline double team_max(double value)
{
    return team.operations->reduce(value, REDUCE_MAX);
}

static inline double team_min(double value)
{
    return -team_max(-value);
}

static inline double team_sum(double value)
{
    return team.operations->reduce(value, REDUCE_SUM);
}

/* The lowest rank for which the condition holds, or team.ranks. */
static inline int team_first(bool condition)
{
    return (int)team_min(condition ? team.rank : team.ranks);
}

/* What the environment says of an MPI launcher that started this process, before MPI_Init. */
struct launch {
    int rank, copies;
    const char *variable; /* that told us of several copies, or NULL */
};
struct launch launch_from_environment(void);

#endif
