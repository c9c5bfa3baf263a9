/* An exchange of a slab's halos between GPUs, by the shortest way to each neighbour:
 *
 *     on this node     GPU -> its outbox -> the other GPU      through CUDA IPC
 *     CUDA-aware MPI   GPU -> the other GPU                    in a message
 *     otherwise        GPU -> host -> host -> the other GPU    in a message */
#ifndef PARLAB_LINKS_H
#define PARLAB_LINKS_H

#include "algorithms/halo.h"
#include "cuda/gpus.h"

struct links {
    struct halo halo;
    int rank, round;
    bool staged;
    char *outbox;
    char *theirs[2]; /* the outbox of each of the halo's neighbours, or NULL if messages go there */
};

/* The task's scratch is the outbox. It must be an allocation of its own, of this size. */
size_t pl_outbox_bytes(const struct task *task);

/* These three are collective. The exchange follows the stream's work, and later work follows it. */
void pl_links_open(struct links *links, const struct task *task, bool with_ipc);
void pl_links_exchange(struct links *links, const struct array *grid, cudaStream_t stream);
void pl_links_close(struct links *links, cudaStream_t stream);

#endif
