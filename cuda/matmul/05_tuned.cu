/* FP64 tensor cores, fed by an asynchronous pipeline.
 *
 * What changed: one instruction multiplies 16 x 8 by 8 x 8 for a whole warp, in full double
 * precision, and at twice the rate of the ordinary units (mma.cuh). To keep up with it, nothing may
 * wait for memory, so three things happen at once (pipeline.cuh, stage.cuh):
 *
 *     global memory  ->  shared memory  ->  registers  ->  tensor cores
 *          copies, stages ahead      loads, one step ahead
 *
 * That is for large matrices. Other shapes have other limits, and plan.cuh chooses for each:
 *
 *     direct.cuh   Small or skinny products, which wait for memory, skip shared memory.
 *     vector.cuh   A matrix times a vector needs no tensor cores.
 *     slices.cuh   A small C with long sums is split along k, to fill the GPU.
 *
 * What limits it: on large matrices, the tensor cores. At 4096 on an H100, Nsight Compute shows
 * them busy in 93% of the cycles, with a fifth of the memory's bandwidth in use. */
#include "plan.cuh"
#include "registers.cuh"
#include "slices.cuh"
#include "tuned.h"

namespace
{

enum { KNOB_TILE, KNOB_SLICES };

/* Compute capabilities 8.0, 9.0 and 10.0. Others, such as 8.6 and 8.9, accept the instruction but
 * have hardly any FP64 hardware behind it. And a new GPU may be running an old one's PTX. */
bool has_fp64_tensor_cores()
{
    cudaFuncAttributes about;
    return gpu_attribute(cudaDevAttrComputeCapabilityMinor) == 0 &&
           gpu_attribute(cudaDevAttrComputeCapabilityMajor) <= 10 &&
           !cudaFuncGetAttributes(&about, add_slices) && about.ptxVersion >= 80;
}

Demand demand_of(const task *task, int64_t m, int64_t n, int64_t k)
{
    const bool a_transposed = task->parameter[MATRIX_A], b_transposed = task->parameter[MATRIX_B];
    return {m,
            n,
            k,
            has_few_rows(m, n) ? !b_transposed : a_transposed || m == 1,
            task->knob[KNOB_TILE],
            task->knob[KNOB_SLICES],
            gpu_attribute(cudaDevAttrMultiProcessorCount),
            gpu_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin)};
}

Plan plan_of(const task *task)
{
    return plan_for(demand_of(task, task->size[SIZE_M], task->size[SIZE_N], task->size[SIZE_K]));
}

size_t scratch(const task *task)
{
    const int64_t slices = has_terms(task) ? plan_of(task).slices : 1;
    return slices > 1 ? slices * task->size[SIZE_M] * task->size[SIZE_N] * sizeof(double) : 0;
}

const char *refuse(const task *task)
{
    return !has_terms(task) || plan_of(task).kernel ? nullptr
                                                    : "this GPU or this shape cannot run that tile";
}

void run(task *task)
{
    if (has_terms(task))
        pl_queue_gemm(task, product_of(task), PLAIN);
}

} // namespace

void pl_queue_gemm(const task *task, product p, gemm_form form)
{
    const cudaStream_t stream = task_stream(task);
    Gemm whole = gemm_of(p, form);
    Demand demand = demand_of(task, whole.m, whole.n, whole.k);
    if (!task->scratch)
        demand.slices = 1;
    const Plan plan = plan_for(demand);
    const Kernel &kernel = *plan.kernel;
    const bool plain =
        form.alpha == 1 && form.beta == 1 && !form.a_transposed && !form.b_transposed;
    if (kernel.shared_bytes && plain && plan.slices == 1 && !demand.kernel &&
        !has_fp64_tensor_cores()) {
        pl_launch_register_tiles(p, stream);
        return;
    }

    if (plan.transposed)
        whole = whole.transposed();
    double *parts = (double *)task->scratch;
    const Gemm slice = plan.slices > 1 ? into_slices(whole, plan.terms, parts) : whole;
    const Function function = kernel.function(slice);
    if (kernel.shared_bytes)
        cudaFuncSetAttribute(function, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             kernel.shared_bytes);
    const int threads = kernel.shared_bytes ? LargeTiles::THREADS : DIRECT_WARPS * WARP;
    function<<<dim3(plan.blocks, plan.slices), threads, kernel.shared_bytes, stream>>>(slice,
                                                                                       plan.ways);
    if (plan.slices > 1)
        launch_add_slices({whole, parts, (int)plan.slices}, stream);
}

VARIANT(cuda, matmul, tuned) = {
    .name = "tuned",
    .idea = "FP64 tensor cores, fed by a pipeline of asynchronous copies",
    .run = run,
    .knobs = {{"tile", 0, 0, KERNELS, "large and small are the pipeline's", tile_names},
              {"slices", 0, 0, 1024, "the most into which a sum is split; 0 chooses"}},
    .scratch = scratch,
    .refuse = refuse,
};
