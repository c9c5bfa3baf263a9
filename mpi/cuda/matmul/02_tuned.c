/* SUMMA over the tuned kernel.
 *
 * What changed: each GPU has one block of every matrix, and panels of A and B travel as in
 * mpi/matmul/03_tuned.c. They are cut from the blocks' copies in main memory, since A and B do not
 * change. A launch does not wait, so the host moves the next panels while cuda/matmul/05_tuned.cu
 * multiplies these. Panels always pass through the host: Open MPI 4's MPI_Ibcast is not CUDA-aware.
 * What limits it: a host moves panels far more slowly than a GPU reads them, so only very large
 * blocks have enough arithmetic to hide that. */
#include "algorithms/summa.h"
#include "cuda/algorithms/one_gpu.h"
#include "cuda/algorithms/pinned.h"

enum { KNOB_TERMS };

static struct summa summa_in(struct arena *arena, const struct task *task)
{
    return pl_summa_plan(task, task->knob[KNOB_TERMS], arena);
}

/* The GPU's copy of one panel of each. */
static struct product on_gpu(struct product p, struct arena *arena)
{
    p.a = CARVE(arena, double, p.m *p.k);
    p.b = CARVE(arena, double, p.k *p.n);
    return p;
}

static void multiply_panels(const struct task *task, struct summa *summa)
{
    cudaStream_t stream = task->stream;
    pl_summa_start(summa);
    for (struct product arrived; pl_summa_next(summa, &arrived);) {
        const struct product p = on_gpu(arrived, &(struct arena){task->scratch});
        cudaMemcpyAsync((void *)p.a, arrived.a, p.m * p.k * sizeof *p.a, cudaMemcpyDefault, stream);
        cudaMemcpyAsync((void *)p.b, arrived.b, p.k * p.n * sizeof *p.b, cudaMemcpyDefault, stream);
        cudaStreamSynchronize(stream); /* the next turn receives into the same memory */
        queue_product(&pl_cuda_matmul_tuned, p, NULL, stream);
    }
}

static void run(struct task *task)
{
    if (task->ranks == 1) {
        queue_product(&pl_cuda_matmul_tuned, product_of(task), task->scratch, task->stream);
        return;
    }
    struct arena needed = {.measuring = true}, pinned = {0};
    summa_in(&needed, task);
    if (!pl_borrow_pinned(task_comm(task), needed.used, &pinned.memory))
        return;
    struct summa summa = summa_in(&pinned, task);
    multiply_panels(task, &summa);
}

static size_t scratch(const struct task *task)
{
    if (task->ranks == 1) {
        const struct task whole = task_for_product(&pl_cuda_matmul_tuned, product_of(task));
        return scratch_bytes(&pl_cuda_matmul_tuned, &whole);
    }
    struct arena host = {.measuring = true}, gpu = {.measuring = true};
    on_gpu(summa_in(&host, task).largest, &gpu);
    return gpu.used;
}

VARIANT(mpi_cuda, matmul, tuned) = {
    .name = "tuned",
    .idea = "SUMMA on a grid of GPUs, over the tuned kernel",
    .run = run,
    .knobs = {{"panel", 1024, 1, 16384, "most terms of the sum in a panel"}},
    .share = pl_share_for_summa,
    .scratch = scratch,
};
