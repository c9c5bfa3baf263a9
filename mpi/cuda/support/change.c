/* The largest change in a rank's slab, found by the kernel for whole grids. */
#include "cuda/gpus.h"
#include "problems/stencil.h"
#include "problems/stencil/on_gpu.h"

/* The slab and a layer on each side pass for a whole grid, once those layers are the same in NOW
 * and NEXT, as fixed cells are. */
const char *pl_largest_change_in_share(const struct array grid[2], float *largest)
{
    if (!box_volume(grid->own))
        return NULL;
    const int axis = grid->dims - 1;
    const struct box box = with_layers(grid, grid->own, 1);
    if (!box_contains(grid->held, box) ||
        array_stride(grid, axis) * grid->shape[axis] != box_volume(box_whole(grid->shape)))
        return "--tolerance needs shares from pl_share_slabs";

    const struct box rims[] = {box_layer(box, axis, grid->own.lo[axis] - 1),
                               box_layer(box, axis, grid->own.hi[axis])};
    for (int i = 0; i < 2; i++)
        if (box_volume(rims[i]))
            copy_layers(array_corner(&grid[NEXT], rims[i]), array_corner(&grid[NOW], rims[i]),
                        rims[i], NULL);
    const struct array parts[2] = {as_whole_grid(&grid[NOW], box), as_whole_grid(&grid[NEXT], box)};
    return pl_largest_change_on_gpu(parts, largest);
}
