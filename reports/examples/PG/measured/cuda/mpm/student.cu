/* The material point method with a thread for each particle. The sums on the grid are integers, so
 * atomic additions give the reference's bits in any order. */
#include "progress.cuh"

static __global__ void scatter_student(model model, grid grid, const particle *particles,
                                       int64_t count, Progress *progress)
{
    if (thread_index() >= count || progress->halted)
        return;
    const particle p = particles[thread_index()];
    const load load = load_of(&model, &p);
    if (!is_sound(&model, &grid, &p, &load)) {
        progress->unsound = true;
        return;
    }
    const shape shape = shape_of(&model, &p);
    FOR_EACH (k, NEAR) {
        float part[SUMS];
        parts_of(&load, weight_of(&shape, k), part);
        int64_t *sum = grid.sums[node_of(&grid, &shape, k)];
        FOR_EACH (c, SUMS)
            if ((int64_t)part[c] != 0) /* a particle often misses some of its nodes */
                add_atomically(&sum[c], (int64_t)part[c]);
    }
}

/* It also clears the sums for the next step, which saves a pass over the grid. */
static __global__ void update_student(model model, grid grid, Progress *progress)
{
    const int64_t n = thread_index();
    if (n == 0)
        end_scatter(progress);
    if (n >= grid.count)
        return;
    update_node(&model, &grid, n);
    FOR_EACH (c, SUMS)
        grid.sums[n][c] = 0;
}

static __global__ void gather_student(model model, grid grid, particle *particles, int64_t count,
                                      const Progress *progress)
{
    if (thread_index() < count && !progress->halted)
        gather(&model, &grid, &particles[thread_index()]);
}

static void run(task *task)
{
    Progress *progress = begin_run(task);
    const model model = model_of(task);
    const grid grid = grid_in(progress + 1, model.nodes);
    particle *particles = particles_of(task);
    const int block = task->knob[0];
    const int64_t count = particle_count(task), blocks = ceil_div(count, block);
    const cudaStream_t stream = task_stream(task);
    cudaMemsetAsync(grid.sums, 0, grid.count * sizeof *grid.sums, stream);
    for (int64_t step = 0; step < task->steps; step++) {
        scatter_student<<<blocks, block, 0, stream>>>(model, grid, particles, count, progress);
        update_student<<<ceil_div(grid.count, block), block, 0, stream>>>(model, grid, progress);
        gather_student<<<blocks, block, 0, stream>>>(model, grid, particles, count, progress);
    }
    end_run(task);
}

MPM_VARIANT(cuda, student) = {
    .name = "student",
    .idea = "a thread per particle; integer atomics in global memory",
    .run = run,
    .exact = true,
    .knobs = {{"block", 128, 1, 256, "threads in a block"}},
    .scratch = progress_and_grid_bytes,
};
