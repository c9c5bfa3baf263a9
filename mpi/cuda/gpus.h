/* What a variant with a GPU for each rank has: MPI, CUDA, and copies of a slab's layers.
 *
 * Its GPU is already chosen. An array's `data` is there, and its `host` is the same box in main
 * memory, normally pinned. After a CUDA error a variant should carry on, and send every message
 * that its neighbours wait for. The backend reports the error when the run ends. */
#ifndef PARLAB_GPUS_H
#define PARLAB_GPUS_H

#include <cuda_runtime_api.h>
#include <stdlib.h>
#include <string.h>

#include "ranks.h"

/* Whether MPI may be given addresses on the GPU. Only the user can say: MPIX_Query_cuda_support()
 * has been wrong both ways, and a wrong guess is a crash. */
static inline bool mpi_is_cuda_aware(void)
{
    const char *setting = getenv("PARLAB_CUDA_AWARE_MPI");
    return setting && !strcmp(setting, "1");
}

/* Only the program defines it, since a library never prints. */
__attribute__((weak)) void pl_warn_of_no_ipc(void);

/* A box of whole rows (planes in 3-D) of a slab is contiguous. These queue a copy of one. */
static inline void copy_layers(void *to, const void *from, struct box box, cudaStream_t stream)
{
    cudaMemcpyAsync(to, from, (size_t)box_volume(box) * sizeof(float), cudaMemcpyDefault, stream);
}

static inline void copy_to_host(const struct array *grid, struct box box, cudaStream_t stream)
{
    const struct array host = array_on_host(*grid);
    copy_layers(array_corner(&host, box), array_corner(grid, box), box, stream);
}

static inline void copy_to_gpu(const struct array *grid, struct box box, cudaStream_t stream)
{
    const struct array host = array_on_host(*grid);
    copy_layers(array_corner(grid, box), array_corner(&host, box), box, stream);
}

/* The box and so many layers around it, as far as the grid goes. */
static inline struct box with_layers(const struct array *grid, struct box box, int64_t layers)
{
    return box_meet(box_grow(box, grid->dims, layers), box_whole(grid->shape));
}

/* Such layers as a grid of their own, which a kernel for one GPU can be given. It will take the
 * first and the last for fixed. */
static inline struct array as_whole_grid(const struct array *grid, struct box box)
{
    const int64_t shape[AXES] = {box_extent(box, X), box_extent(box, Y), box_extent(box, Z)};
    struct array part = array_whole(grid->element, grid->dims, shape);
    part.data = array_corner(grid, box);
    return part;
}

#endif
