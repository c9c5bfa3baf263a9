/* Moving cells and counts between ranks, for the harness, the library and the rungs. It is not for
 * `student` files: communicating is their task, and grading refuses these. */
#ifndef PARLAB_MOVE_H
#define PARLAB_MOVE_H

#include "ranks.h"

/* Fills the cells that each rank holds in `to` from the ranks that own them in `from`, whatever the
 * shares. Collective. `room` has pl_move_bytes() bytes. */
void pl_move_cells(MPI_Comm comm, const struct array *to, const struct array *from, void *room);
/* The same, where no rank's boxes have changed since the last move with this room. */
void pl_move_again(MPI_Comm comm, const struct array *to, const struct array *from, void *room);
size_t pl_move_bytes(int ranks);

/* Replaces each value by its sum over the ranks up to this one, in log2(ranks) rounds. MPI_Scan
 * may take a round for every rank, or a message for every pair. `spare` is as long as `values`. */
void pl_running_sums(MPI_Comm comm, int64_t *values, int64_t *spare, int count);
int64_t pl_sum_before(MPI_Comm comm, int64_t mine); /* over the lower ranks */

/* Rearranges a line of doubles so that every rank's first `front` come before all the others.
 * Collective. `copy` is as long as this rank's share, and `room` is as for pl_move_cells(). */
void pl_fronts_first(MPI_Comm comm, const struct array *line, int64_t front, double *copy,
                     void *room);

#endif
