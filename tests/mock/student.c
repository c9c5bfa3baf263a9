/* A learner's answer, for the tests of the assignment. */
#include "cuda/diffusion/loops.h"

static void solve(struct task *task)
{
    pl_run_staged(task, &pl_cuda_diffusion_naive);
}

VARIANT(mpi_cuda, diffusion, student) = {"student", "solved", solve, .share = pl_share_slabs};
