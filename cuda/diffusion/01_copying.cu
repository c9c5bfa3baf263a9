/* A first mistake: treating the GPU as a function that is called on host data.
 *
 * The kernel is that of 03_naive.cu, but every step copies the grid in and the result out.
 * What limits it: the bus to the host, which is some hundred times slower than the GPU's own
 * memory. Data should cross it once. */
#include "naive.cuh"
#include "problems/stencil.h"

static void run(task *task)
{
    void *host = task->array[NOW].host;
    const size_t bytes = array_bytes(&task->array[NOW]);
    for (int64_t step = 0; step < task->steps; step++) {
        cudaMemcpyAsync(floats(task, NOW), host, bytes, cudaMemcpyHostToDevice, task_stream(task));
        pl_launch_naive_diffusion(task, block_of(task));
        cudaMemcpyAsync(host, floats(task, NEXT), bytes, cudaMemcpyDeviceToHost, task_stream(task));
        swap_grids(task, 1);
    }
}

VARIANT(cuda, diffusion, copying) = {
    .name = "copying",
    .idea = "a mistake: the grid crosses to the GPU and back every step",
    .run = run,
    .exact = true,
    .knobs = BLOCK_KNOBS(32, 8),
    .refuse = refuse_block,
};
