/* The time loops of this ladder. They serve any stencil: `rung` is the one of cuda/ that computes.
 */
#ifndef PARLAB_MPI_CUDA_LOOPS_H
#define PARLAB_MPI_CUDA_LOOPS_H

#include "cuda/algorithms/links.h"
#include "cuda/algorithms/one_gpu.h"

/* 01_staged.c */
void pl_stage_halos(struct halo *halo, const struct array *grid, cudaStream_t stream);
void pl_run_staged(struct task *task, const struct variant *rung);

/* 02_overlap.c */
void pl_run_overlapped(struct task *task, const struct variant *rung);

/* 03_tuned.c */
void pl_share_for_deep_halos(struct task *task);
void pl_run_with_deep_halos(struct task *task, const struct variant *rung);

enum { KNOB_DEPTH, KNOB_IPC };
/* clang-format off */
#define DEEP_HALO_KNOBS(depth)                                                                     \
    {{"depth", depth, 1, 1024, "most layers of halo, and so steps for each exchange"},             \
     {"ipc", 1, 0, 1, "1: the GPUs of a node copy from each other, through CUDA IPC"}}
/* clang-format on */

#endif
