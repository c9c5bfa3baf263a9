/* Pinned main memory, for one variant at a time. Pinning is slow, so it is kept for later runs. */
#ifndef PARLAB_PINNED_H
#define PARLAB_PINNED_H

#include "cuda/gpus.h"

/* Collective. Returns whether every rank has its `bytes`; the others are left with CUDA's error. */
bool pl_borrow_pinned(MPI_Comm comm, size_t bytes, void **memory);
void pl_release_pinned(void);

#endif
