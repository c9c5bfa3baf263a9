/* Shares for the tests of the libraries on ranks. Every rank rolls the same dice. */
#ifndef PARLAB_SLABS_H
#define PARLAB_SLABS_H

#include <mpi.h>

#include "unit.h"

/* Slabs of any sizes, some of them empty. Returns the total. */
static inline int64_t deal(MPI_Comm comm, int most, int64_t *first, int64_t *count)
{
    int rank, ranks;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &ranks);
    int64_t total = 0;
    *first = *count = 0;
    for (int r = 0; r < ranks; r++) {
        const int64_t layers = roll(0, 4) ? roll(1, most) : 0;
        if (r == rank) {
            *first = total;
            *count = layers;
        }
        total += layers;
    }
    return total;
}

#endif
