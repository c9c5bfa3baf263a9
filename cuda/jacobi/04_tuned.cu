/* Temporal blocking in registers: four sweeps for one trip through memory.
 *
 * What changed: a block streams up a column of the grid, 64 cells wide and up to 72 high. As in
 * cuda/diffusion/05_tuned.cu, each plane passes through a pipeline with a level per sweep. A thread
 * keeps two planes of every level for its patch of 4 x 3 cells in registers:
 *
 *          ^ shared memory         z neighbours: its own registers
 *        . . . .                   x neighbours: a shuffle, on the patch's rim only
 *      < . . . . >  shuffle        y neighbours: shared memory, likewise
 *        . . . .
 *          v                       wavefront.cuh has the kernel.
 *
 * Columns overlap by four cells a side. A small grid would leave most of the GPU without a column,
 * so it gets patches of one row and short columns. A launch then does four sweeps, and takes longer
 * than it takes to issue the next one.
 * What limits it: the register file holds 4,608 cells of each level, of which 3,584 are not
 * overlap, so a pass cannot be deeper. Nsight Compute shows that a pass at 512 cubed moves only 2%
 * more than the two grids. On an H100 that takes two thirds of the memory's peak bandwidth. On an
 * H200, 64% of the issue slots are used; with 12 warps on a multiprocessor, little else can hide a
 * wait. */
#include "wavefront.cuh"

namespace
{

enum { KNOB_PATCH, KNOB_WARPS, KNOB_PLANES };
constexpr int LONGEST = 1 << 20; /* planes in a column */
/* Neighbours share their overlap through the L2 cache only while they keep pace. Over several
 * waves, longer columns drift apart. */
constexpr int IN_STEP = 96;

/* One way to divide a block into patches. */
struct Shape {
    void (*any)(Grid, Columns), (*aligned)(Grid, Columns);
    int rows, most_warps;
    bool overhangs;
    size_t shared_per_row;
    int instructions; /* per thread and plane, roughly */
};

template <int ROWS, bool OVERHANG, int WARPS>
constexpr Shape shape(int instructions)
{
    return {pl_wavefront<ROWS, float, OVERHANG, WARPS * WARP>,
            pl_wavefront<ROWS, float4, OVERHANG, WARPS * WARP>,
            ROWS,
            WARPS,
            OVERHANG,
            sizeof(SharedRows<ROWS>),
            instructions};
}

const Shape shapes[] = {shape<1, true, 16>(200), shape<3, false, 12>(470)};

struct Plan {
    const Shape *shape; /* null: none fits */
    int warps;
    Columns columns;
    int64_t blocks;
    double time;
};

/* Cuts the columns along z so that they fill whole waves of the GPU. Each piece spends 2 * DEPTH
 * planes on filling its pipeline, and about DEPTH more on starting up. */
void consider(Plan *best, const task *task, const Shape &shape, int warps, int multiprocessors)
{
    const int64_t *size = task->size, height = warps * (WARP / LANES) * shape.rows,
                  planes = size[Z] - 2;
    if (height <= 2 * DEPTH || (!shape.overhangs && (size[X] < WIDTH || size[Y] < height)))
        return;
    const int64_t along_x = max64(1, ceil_div(size[X] - 2 * DEPTH, WIDTH - 2 * DEPTH));
    const int64_t along_y = max64(1, ceil_div(size[Y] - 2 * DEPTH, height - 2 * DEPTH));
    /* Where it takes no further column, they are moved to write whole 32-byte sectors. Part of one
     * would have to be read first. */
    const int shift = size[X] - DEPTH <= along_x * (WIDTH - 2 * DEPTH) ? DEPTH : 0;
    /* Four schedulers share the warps, and a warp on its own cannot keep one busy. */
    const double per_plane = shape.instructions * (ceil_div(warps, 4) + 0.5);

    const int64_t fewest_waves = ceil_div(along_x * along_y, multiprocessors);
    for (int64_t waves = fewest_waves; waves < 8 * fewest_waves && waves < fewest_waves + 32;
         waves++) {
        int64_t each =
            min64(ceil_div(planes, waves * multiprocessors / (along_x * along_y)), LONGEST);
        if (fewest_waves > 1)
            each = min64(each, IN_STEP);
        if (task->knob[KNOB_PLANES])
            each = task->knob[KNOB_PLANES];
        const int64_t blocks = along_x * along_y * ceil_div(planes, each);
        const double time = per_plane * ceil_div(blocks, multiprocessors) * (each + 3 * DEPTH);
        if (blocks <= MOST_BLOCKS_X && (!best->shape || time < best->time))
            *best = {&shape, warps, {(int)along_x, (int)along_y, (int)each, shift}, blocks, time};
    }
}

size_t shared_bytes(const Shape &shape, int warps)
{
    return shape.shared_per_row * warps * (WARP / LANES);
}

Plan plan_for(const task *task)
{
    const int multiprocessors = gpu_attribute(cudaDevAttrMultiProcessorCount);
    const size_t most_shared = gpu_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
    const auto allowed = [task](int knob, int value) {
        return !task->knob[knob] || task->knob[knob] == value;
    };
    Plan best = {};
    for (const Shape &shape : shapes)
        for (int warps = 1; warps <= shape.most_warps && shared_bytes(shape, warps) <= most_shared;
             warps++)
            if (allowed(KNOB_PATCH, shape.rows) && allowed(KNOB_WARPS, warps))
                consider(&best, task, shape, warps, multiprocessors);
    /* Always the same value, so that calls from several threads cannot undercut each other. */
    for (int aligned = 0; best.shape && aligned < 2; aligned++)
        cudaFuncSetAttribute(aligned ? best.shape->aligned : best.shape->any,
                             cudaFuncAttributeMaxDynamicSharedMemorySize, most_shared);
    return best;
}

const char *refuse(const task *task)
{
    return !box_volume(own_interior(task)) || plan_for(task).shape
               ? nullptr
               : "no block with that patch and those warps fits this grid and this GPU";
}

void run(task *task)
{
    if (!box_volume(own_interior(task))) {
        swap_grids(task, task->steps);
        return;
    }
    const Plan plan = plan_for(task);
    int64_t left = task->steps;
    for (; plan.shape && left >= DEPTH; left -= DEPTH) {
        const auto kernel = rows_aligned<float4>(task) ? plan.shape->aligned : plan.shape->any;
        const dim3 block(LANES, plan.warps * (WARP / LANES));
        kernel<<<plan.blocks, block, shared_bytes(*plan.shape, plan.warps), task_stream(task)>>>(
            grid_of(task), plan.columns);
        swap_grids(task, DEPTH);
    }
    for (; left > 0; left--) {
        pl_launch_streaming_jacobi(task);
        swap_grids(task, 1);
    }
}

} // namespace

VARIANT(cuda, jacobi, tuned) = {
    .name = "tuned",
    .idea = "temporal blocking: a block pipelines 4 sweeps of a column through its registers",
    .run = run,
    .exact = true,
    .knobs = {{"patch", 0, 0, 3, "rows of cells per thread, 1 or 3; 0 chooses"},
              {"warps", 0, 0, 16, "in a block; 0 chooses"},
              {"planes", 0, 0, LONGEST, "in a block's column; 0 chooses"}},
    .refuse = refuse,
};
