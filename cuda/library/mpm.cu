/* parlab_cuda_mpm(): the tuned variant, on a copy of the caller's particles, which it reorders.
 * The particles never leave the GPU, except for one that has a fault. */
#include <initializer_list>

#include "core/fpmode.h"
#include "core/memory.h"
#include "library/mpm_request.h"
#include "library/pool.h"
#include "library/status.h"
#include "mpm/progress.cuh"
#include "parlab_cuda.h"
#include "problems/mpm/fault_tests.h"

MPM_VARIANT(cuda, tuned);

namespace
{

constexpr int THREADS = 256;

struct Findings {
    int first_fault;
    float heaviest;
};

template <fault_test test>
__global__ void inspect(const task task, const model model, const particle *particles, int count,
                        Findings *findings)
{
    if (thread_index() >= count)
        return;
    const particle p = particles[thread_index()];
    if (test(&task, &model, &p))
        atomicMin(&findings->first_fault, (int)thread_index());
    else if (p.m > findings->heaviest) /* positive floats are in the same order as their bits */
        atomicMax((int *)&findings->heaviest, __float_as_int(p.m));
}

__global__ void number_particles(int64_t *ids, int64_t count)
{
    if (thread_index() < count)
        ids[thread_index()] = thread_index();
}

/* A thread for each number. */
__global__ void restore_order(float *to, const float *from, const int64_t *ids, int64_t count)
{
    const int64_t i = thread_index();
    if (i < count * COLUMNS)
        to[ids[i / COLUMNS] * COLUMNS + i % COLUMNS] = from[i];
}

/* Whether all of the caller's particles pass. It also notes the heaviest, for model_of(). */
template <fault_test test>
bool all_pass(task *task, const mpm_call &call, Findings *findings)
{
    const particle *particles = (const particle *)call.particles;
    const model model = test == malformed ? (struct model){} : model_of(task);
    Findings found = {(int)call.count, 0};
    cudaMemcpyAsync(findings, &found, sizeof found, cudaMemcpyDefault, task_stream(task));
    inspect<test><<<ceil_div(call.count, THREADS), THREADS, 0, task_stream(task)>>>(
        *task, model, particles, call.count, findings);
    found = read_back(task, findings, found);
    const bool passes = found.first_fault == call.count;
    if (call.stop && passes)
        *call.stop = {task->steps_done, -1, nullptr};
    else if (call.stop) {
        const particle p = read_back(task, &particles[found.first_fault], {});
        *call.stop = {task->steps_done, found.first_fault, test(task, &model, &p)};
    }
    task->state[PL_MPM_HEAVIEST].real = found.heaviest;
    return passes && !cudaPeekAtLastError();
}

Findings *carve_workspace(arena *arena, task *task, const variant *variant)
{
    for (const int i : {PARTICLES, IDS})
        task->array[i].data = carve(arena, array_bytes(&task->array[i]));
    task->scratch = carve(arena, variant->scratch(task));
    return CARVE(arena, Findings, 1);
}

parlab_status run(task *task, const mpm_call &call, Findings *findings)
{
    const cudaStream_t stream = task_stream(task);
    if (!all_pass<malformed>(task, call, findings) || !all_pass<unsuitable>(task, call, findings))
        return PARLAB_INVALID_ARGUMENT;
    cudaMemcpyAsync(particles_of(task), call.particles, call.count * sizeof(particle),
                    cudaMemcpyDefault, stream);
    number_particles<<<ceil_div(call.count, THREADS), THREADS, 0, stream>>>(ids_of(task),
                                                                            call.count);
    call.variant->run(task);
    if (!cudaPeekAtLastError())
        restore_order<<<ceil_div(call.count * COLUMNS, THREADS), THREADS, 0, stream>>>(
            call.particles, floats(task, PARTICLES), ids_of(task), call.count);
    return all_pass<unsound>(task, call, findings) ? PARLAB_OK : PARLAB_STOPPED;
}

parlab_status simulate(cudaStream_t stream, const mpm_call &call)
{
    task task;
    int device;
    parlab_status status = pl_mpm_task(&task, &call, 1);
    if (status || !call.count || (status = find_device(&device)) ||
        (status = check_pointer(call.particles)) || (status = refuse_capture(stream)))
        return status;
    task.stream = stream;
    pl_mpm_declare(&task, &call, 0, call.count);
    if (call.variant->refuse(&task))
        return PARLAB_UNAVAILABLE;

    arena arena = {.measuring = true};
    carve_workspace(&arena, &task, call.variant);
    void *workspace;
    if (pl_borrow_workspace(device, stream, arena.used, &workspace))
        return collect_error();
    arena = {workspace};
    const fenv_t callers_mode = fp_enter();
    status = run(&task, call, carve_workspace(&arena, &task, call.variant));
    fp_leave(&callers_mode);
    pl_return_workspace(device, stream, workspace);
    const parlab_status error = collect_error();
    return error ? error : status;
}

} // namespace

#if DIMS == 2
#define CALL parlab_cuda_mpm
#define TUNED pl_cuda_mpm_tuned
#else
#define CALL parlab_cuda_mpm3d
#define TUNED pl_cuda_mpm3d_tuned
#endif
parlab_status CALL(cudaStream_t stream, float *particles, int64_t count,
                   const parlab_mpm_model *model, int64_t steps, parlab_mpm_stop *stop,
                   const parlab_options *options)
{
    return simulate(stream, {&TUNED, DIMS, particles, count, model, steps, stop, options});
}
