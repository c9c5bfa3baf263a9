/* A backend is a team, a memory space and a clock. Any three go together, and each program links
 * the driver with one such choice. */
#ifndef PARLAB_BACKEND_H
#define PARLAB_BACKEND_H

#include "core/team.h"
#include "driver/machine/machine.h"

struct clock;
struct draft;
struct writer;

/* Seconds. A part that the backend does not have is NaN. */
struct timing {
    double run;
    double communication;     /* the part of `run` spent inside MPI */
    double copy_in, copy_out; /* to and from a separate memory, outside `run` */
};

/* The team that runs this command, and what is known of its machines. */
extern struct world {
    const struct team *team;
    int threads; /* the default for --threads */
    int cpus;    /* the fewest that any rank may run on */
    int ranks_on_node, place_on_node, node_cpus;
    bool crowded;          /* some node has more ranks than CPUs that they may run on */
    bool bound;            /* a launcher has left each rank only some of its node's CPUs */
    struct label launcher; /* what starts the ranks, such as mpirun; or empty */
    struct label title;    /* what a table says of the team */
} pl_world;

enum team_state {
    TEAM_RUNS,
    TEAM_AWAITED,  /* this rank waits, and another computes */
    TEAM_BLOCKED,  /* all wait, and nothing has happened since the last look */
    TEAM_REPORTED, /* some rank has claimed the report */
};

/* What the watchdog can learn from ranks. All but `begin` are called on its own thread. */
struct rank_watch {
    void (*begin)(void); /* before each watched run; collective */
    enum team_state (*look)(void);
    bool (*claim)(void);  /* true for the first rank of a node that asks */
    void (*report)(void); /* says what each rank of the node is doing */
    void (*end)(void);    /* ends every rank, with FAILED */
};

/* How a team starts, runs a variant and writes a file. */
struct team_runtime {
    int (*join)(void); /* fills in pl_world; returns a status */
    void (*leave)(void);
    int (*launch_rank)(void); /* known without joining */
    double (*seconds)(void);  /* the host's clock */
    /* Runs the variant on the ranks that have work, and adds its time. Returns a status. */
    int (*run)(const struct clock *clock, const struct variant *variant, struct task *task,
               struct timing *timing);
    /* Writes every rank's own cells after the header that rank 0 has put into its open draft.
     * Returns what went wrong on this rank, or NULL. */
    const char *(*write)(const struct draft *draft, int64_t offset, const struct array *array);
    double (*sum_on_node)(double bytes);     /* over the ranks that share real memory... */
    const char *node;                        /* ...which a message calls this */
    void (*describe)(struct writer *writer); /* optional: fields for a record's "machine" */
    bool communicates, simulated;
    const struct rank_watch *watch; /* optional */
};

/* Where a variant's arrays are. */
struct memory_space {
    int (*open)(void); /* readies the hardware, or says why it is UNAVAILABLE; may be repeated */
    struct label (*processor)(void); /* that computes there */
    double (*free_bytes)(void);      /* not counting main memory */
    /* `threads` share the first writes, which place the pages. */
    void *(*allocate)(size_t bytes, int colour, int threads);
    void (*release)(void *memory);
    /* Within the space, or to or from main memory. Returns a status, once the bytes are there. */
    int (*copy)(void *to, const void *from, size_t bytes, int threads);
    void (*describe)(struct writer *writer); /* optional */
    bool separate; /* host code cannot touch it, so arrays have counterparts in main memory */
    /* If so: locks main memory in place, for direct copies. Returns why it cannot, or NULL. */
    const char *(*pin)(void *host, size_t bytes);
    void (*unpin)(void *host); /* if it is pinned */
    bool mapped; /* it is main memory, and each variant copies its arrays to a device by itself */
};

static inline bool has_transfers(const struct memory_space *memory)
{
    return memory->separate || memory->mapped;
}

struct clock {
    /* Calls the variant, waits for its work to end, and adds the time. Returns a status. */
    int (*time)(const struct variant *variant, struct task *task, double *seconds);
    void (*mark)(const char *phase); /* optional: tells a profiler what begins; NULL is nothing */
    /* Optional: adds the last run's own copies, which `time` has left out. */
    void (*add_copies)(struct timing *timing);
};

extern struct backend {
    const char *name, *program, *summary;
    const char *examples; /* for --help */
    const struct team_runtime *team;
    const struct memory_space *memory;
    const struct clock *clock;
} pl_backend;

/* machine/host.c */
extern const struct team_runtime pl_one_process;
extern const struct memory_space pl_main_memory;
extern const struct clock pl_host_clock;

static inline int agree(int status)
{
    return pl_team_agree(pl_world.team, status);
}

static inline bool oversubscribed(int threads)
{
    return pl_world.crowded || threads > pl_world.cpus ||
           threads * pl_world.ranks_on_node > pl_world.node_cpus;
}

#endif
