/* A non-blocking exchange of halos of any depth, in two or three dimensions. */
#ifndef PARLAB_HALO_H
#define PARLAB_HALO_H

#include "ranks.h"

enum { MOST_NEIGHBOURS = 26 };

struct halo {
    MPI_Comm comm;
    int count;
    struct neighbour {
        int rank;
        struct box edge, beyond; /* the cells that are sent, and those that are received */
        MPI_Datatype send, receive;
    } with[MOST_NEIGHBOURS];
    MPI_Request requests[2 * MOST_NEIGHBOURS];
};

/* A halo more than one step deep also needs cells from the diagonal neighbours. */
void pl_halo_open(struct halo *halo, const struct task *task);
void pl_halo_close(struct halo *halo);

/* Between these two, the grid's own cells may be read, and its halo must be left alone. */
void pl_halo_start(struct halo *halo, const struct array *grid);
void pl_halo_finish(struct halo *halo);

#endif
