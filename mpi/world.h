/* The pieces of the MPI backend. */
#ifndef PARLAB_WORLD_H
#define PARLAB_WORLD_H

#include "driver/team.h"
#include "ranks.h"

extern const struct team_operations world_team;

const char *write_shares(const struct draft *draft, int64_t offset, const struct array *array);

/* The first `ranks` ranks, or MPI_COMM_NULL on the others. Collective; do not free it. */
MPI_Comm first_ranks(int ranks);
void barrier(MPI_Comm comm);

/* MPI_Waitall, MPI_Wait and MPI_Sendrecv, giving up the CPU meanwhile if the node is `crowded`. */
int wait_for_all(int count, MPI_Request requests[], MPI_Status statuses[]);
int wait_for(MPI_Request *request, MPI_Status *status);
int send_and_receive(const void *out, int out_count, MPI_Datatype out_type, int to, int out_tag,
                     void *in, int in_count, MPI_Datatype in_type, int from, int in_tag,
                     MPI_Comm comm, MPI_Status *status);

/* Seconds that this rank has spent inside MPI's communication calls while the stopwatch ran. */
extern bool stopwatch_running;
extern double seconds_communicating;

#endif
