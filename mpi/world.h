/* The pieces of the MPI backend. */
#ifndef PARLAB_WORLD_H
#define PARLAB_WORLD_H

#include "driver/backend.h"
#include "driver/team.h"
#include "ranks.h"

extern const struct team_operations world_team;
extern bool in_team; /* this rank has joined, and not yet left */

extern const struct simulator simgrid;

const char *write_shares(const struct draft *draft, int64_t offset, const struct array *array);

/* The ranks that the network sees as one node with this one. */
extern MPI_Comm node;
/* The first `ranks` ranks, or MPI_COMM_NULL on the others. Collective; do not free it. */
MPI_Comm first_ranks(int ranks);

/* Whether a rank that waits gives up its CPU. All ranks must agree, because a blocking collective
 * does not match a non-blocking one. */
extern bool patient;
/* MPI_Waitall, MPI_Wait, MPI_Recv and MPI_Sendrecv, which heed that. */
int wait_for_all(int count, MPI_Request requests[], MPI_Status statuses[]);
int wait_for(MPI_Request *request, MPI_Status *status);
int receive(void *in, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
            MPI_Status *status);
int send_and_receive(const void *out, int out_count, MPI_Datatype out_type, int to, int out_tag,
                     void *in, int in_count, MPI_Datatype in_type, int from, int in_tag,
                     MPI_Comm comm, MPI_Status *status);

/* Seconds that this rank has spent inside MPI's communication calls while the stopwatch ran. */
extern bool stopwatch_running;
extern double seconds_communicating;

#endif
