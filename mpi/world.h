/* The pieces of the MPI backend. */
#ifndef PARLAB_WORLD_H
#define PARLAB_WORLD_H

#include "driver/team.h"
#include "ranks.h"

extern const struct team_operations world_team;

const char *write_shares(const struct draft *draft, int64_t offset, const struct array *array);

/* Seconds that this rank has spent inside MPI's communication calls. */
extern double seconds_communicating;

#endif
