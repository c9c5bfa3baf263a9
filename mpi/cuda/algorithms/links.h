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
    int64_t cells;    /* in one side's halo */
    float *staging;   /* pinned; NULL if MPI is CUDA-aware */
    float *outbox;    /* on the GPU */
    float *theirs[2]; /* each neighbour's outbox, or NULL if it is not mapped */
};

/* These are collective. Opening fails on all ranks or none; close the links then too. */
bool pl_links_open(struct links *links, struct task *task, bool with_ipc);
/* It follows the stream's work, and later work there follows it. */
void pl_links_exchange(struct links *links, const struct array *grid, cudaStream_t stream);
void pl_links_close(struct links *links, cudaStream_t stream);

#endif
