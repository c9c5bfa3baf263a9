#include "cuda/algorithms/pinned.h"

static void *kept;
static size_t kept_bytes;

bool pl_borrow_pinned(MPI_Comm comm, size_t bytes, void **memory)
{
    static char nothing; /* an empty message still needs an address */
    if (bytes > kept_bytes) {
        pl_release_pinned();
        kept_bytes = cudaMallocHost(&kept, bytes) ? 0 : bytes;
    }
    *memory = kept_bytes ? kept : &nothing;
    int granted = bytes <= kept_bytes;
    MPI_Allreduce(MPI_IN_PLACE, &granted, 1, MPI_INT, MPI_MIN, comm);
    return granted;
}

void pl_release_pinned(void)
{
    if (kept_bytes)
        cudaFreeHost(kept);
    kept_bytes = 0;
}
