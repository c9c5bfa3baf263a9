/* How the tuned OpenMP and MPI variants cut a Jacobi grid into columns. */
#ifndef PARLAB_JACOBI_TILING_H
#define PARLAB_JACOBI_TILING_H

#include "kernels/stencil/tiling.h"

enum { JACOBI_MAX_DEPTH = 16 };

enum { KNOB_HEIGHT = KNOB_WIDTH + 1 };
/* clang-format off */
#define JACOBI_TILE_KNOBS                                                                          \
    {{"depth", 8, 1, JACOBI_MAX_DEPTH, "most sweeps per pass over the grid"},                      \
     {"width", 512, 1, 4096, "most cells of a column along x, overlap aside"},                     \
     {"height", 0, 0, 1024, "and along y; 0 chooses"}}
/* clang-format on */

tiling_rule pl_jacobi_tiling;
size_t pl_jacobi_scratch(const struct task *task);

/* At most twice the task's own depth. It gives that one if a larger ring costs more than a pass. */
int pl_jacobi_depth_to_save_a_pass(const struct task *task);

tile_kernel ISA_NAMES(pl_jacobi_tile);

#endif
