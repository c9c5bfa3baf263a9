/* Moving cells between any two sets of shares. The check of a stencil refreshes halos this way, and
 * so does not rely on the exchanges that it checks. */
#include "move.h"

struct holding {
    struct box has, wants;
};

size_t pl_move_bytes(int ranks)
{
    return ranks * (sizeof(struct holding) + 2 * sizeof(MPI_Request));
}

void pl_move_cells(MPI_Comm comm, const struct array *to, const struct array *from, void *room)
{
    const struct holding mine = {from->own, to->held};
    MPI_Allgather(&mine, sizeof mine, MPI_BYTE, room, sizeof mine, MPI_BYTE, comm);
    pl_move_again(comm, to, from, room);
}

void pl_move_again(MPI_Comm comm, const struct array *to, const struct array *from, void *room)
{
    int me, ranks, count = 0;
    MPI_Comm_rank(comm, &me);
    MPI_Comm_size(comm, &ranks);
    struct holding *all = room;
    MPI_Request *requests = (MPI_Request *)(all + ranks);
    const struct holding mine = all[me];

    for (int rank = 0; rank < ranks; rank++)
        for (int sending = 0; sending < 2 && (rank != me || to != from); sending++) {
            const struct box box =
                sending ? box_meet(mine.has, all[rank].wants) : box_meet(all[rank].has, mine.wants);
            if (!box_volume(box))
                continue;
            MPI_Datatype type = pl_box_type(sending ? from->held : to->held, box, to->element);
            if (sending)
                MPI_Isend(from->data, 1, type, rank, 0, comm, &requests[count++]);
            else
                MPI_Irecv(to->data, 1, type, rank, 0, comm, &requests[count++]);
            MPI_Type_free(&type);
        }
    for (int i = 0; i < count; i++)
        MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
}
