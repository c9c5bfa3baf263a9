/* One kernel gathers a bin's particles, and at once scatters them for the next step.
 *
 * What changed:
 * - A particle is read once a step. During the run, each 32 are stored column by column, so a
 *   warp's loads coalesce.
 * - The nodes' motion is in shared memory too.
 * - A sum is two 32-bit words, which shared memory can add in hardware.
 * - The particles are sorted again only when enough of them have left their tiles.
 * What limits it: instructions. On an H200, Nsight Compute shows 80% of the issue slots in use in
 * 2-D, and 66% in 3-D, while memory is at 35% and 14% of its peak. */
#include "bins.cuh"

enum { GATHER = 1, SCATTER = 2 };
constexpr int BETWEEN_LOOKS = 16;  /* steps, after which the host asks for the number of strays */
constexpr int STRAYS_TO_SORT = 16; /* sort once there has been a stray for so many particles */

/* A warp's threads have a few rows of nodes. Each row of a tile holds two of its quantities, one
 * after the other, which puts those rows into different banks. */
constexpr int ROW = 2 * tile_side(X), PAIR = 2 * TILE_NODES;

struct Tile {
    unsigned sums[SUMS][PAIR]; /* the low words, and the high words */
    float motion[DIMS][PAIR];  /* u, and a */
};

static __device__ constexpr int word_of(int x, int y, int z)
{
    return (z * tile_side(Y) + y) * ROW + x;
}

static __device__ int word_of_node(int n)
{
    return n / tile_side(X) * ROW + n % tile_side(X);
}

static __device__ int first_word(const Bin &bin, const shape &s)
{
    int at[AXES] = {};
    FOR_EACH (a, DIMS)
        at[a] = s.nearest[a] - 1 - bin.origin[a];
    return word_of(at[X], at[Y], at[Z]);
}

static __device__ __noinline__ particle gather_stray(model model, grid grid, particle p)
{
    gather(&model, &grid, &p);
    return p;
}

static __device__ void gather_from(const Tile &tile, const model &model, const Workspace &w,
                                   const Bin &bin, particle &p)
{
    const shape shape = shape_of(&model, &p);
    if (!bin.holds(shape)) {
        p = gather_stray(model, w.grid, p);
        return;
    }
    const int first = first_word(bin, shape);
    gathered gathered = {};
    FOR_EACH (k, NEAR) {
        const int word = first + word_of(place_of(k, X), place_of(k, Y), place_of(k, Z));
        motion node;
        FOR_EACH (a, DIMS)
            node.u[a] = tile.motion[a][word], node.a[a] = tile.motion[a][word + ROW / 2];
        gather_node(&gathered, weight_of(&shape, k), &node);
    }
    advance(&model, &gathered, &p);
}

static __device__ void scatter_to(Tile &tile, const model &model, const Workspace &w,
                                  const Bin &bin, const particle &p)
{
    const load load = load_of(&model, &p);
    if (!is_sound(&model, &w.grid, &p, &load)) {
        w.progress->unsound = true;
        return;
    }
    const shape shape = shape_of(&model, &p);
    if (!bin.holds(shape)) {
        scatter_stray(model, w, p);
        return;
    }
    const int first = first_word(bin, shape);
    FOR_EACH (k, NEAR) {
        const int word = first + word_of(place_of(k, X), place_of(k, Y), place_of(k, Z));
        float part[SUMS];
        parts_of(&load, weight_of(&shape, k), part);
        /* The low word's old value shows whether this addition carries. */
        uint64_t total[SUMS];
        FOR_EACH (c, SUMS) {
            total[c] = (int64_t)part[c];
            total[c] += atomicAdd(&tile.sums[c][word], (unsigned)total[c]);
        }
        FOR_EACH (c, SUMS)
            atomicAdd(&tile.sums[c][word + ROW / 2], (unsigned)(total[c] >> 32));
    }
}

static __global__ __launch_bounds__(THREADS, DIMS == 2 ? 4 : 2) void sweep(model model, Workspace w,
                                                                           Particles<WARP> all,
                                                                           int phases)
{
    extern __shared__ int64_t memory[];
    Tile &tile = *(Tile *)memory;
    if (w.progress->halted)
        return;
    const Bin bin = w.bins[blockIdx.x];
    for (int i = threadIdx.x; i < SUMS * PAIR; i += THREADS)
        ((unsigned *)tile.sums)[i] = 0;
    for (int n = threadIdx.x; phases & GATHER && n < TILE_NODES; n += THREADS)
        if (const int64_t node = bin.node_in(w.grid, n); node >= 0)
            FOR_EACH (a, DIMS) {
                tile.motion[a][word_of_node(n)] = w.grid.motion[node].u[a];
                tile.motion[a][word_of_node(n) + ROW / 2] = w.grid.motion[node].a[a];
            }
    __syncthreads();

    for (unsigned i = threadIdx.x; i < bin.count; i += THREADS) {
        particle p = all.read(bin.first + i);
        if (phases & GATHER) {
            gather_from(tile, model, w, bin, p);
            all.write(bin.first + i, p, COLUMNS - 2);
        }
        if (phases & SCATTER)
            scatter_to(tile, model, w, bin, p);
    }
    __syncthreads();

    for (int i = threadIdx.x; i < TILE_NODES * SUMS; i += THREADS) {
        const unsigned *low = &tile.sums[i % SUMS][word_of_node(i / SUMS)];
        if (const int64_t sum = (uint64_t)low[ROW / 2] << 32 | *low)
            add_atomically(&w.grid.sums[bin.node_in(w.grid, i / SUMS)][i % SUMS], sum);
    }
}

/* In place: a warp reads all of its group before it writes any. */
template <int FROM, int TO>
static __global__ void regroup(Particles<FROM> from, Particles<TO> to)
{
    const int64_t i = thread_index();
    const particle p = i < from.count ? from.read(i) : particle{};
    __syncwarp();
    if (i < from.count)
        to.write(i, p, COLUMNS);
}

static void run(task *task)
{
    arena arena = {task->scratch};
    const Workspace w(&arena, task);
    const model model = model_of(task);
    const Particles<1> rows = {floats(task, PARTICLES), particle_count(task)};
    const Particles<WARP> all = {rows.numbers, rows.count};
    const int64_t blocks = ceil_div(all.count, THREADS);
    const cudaStream_t stream = task_stream(task);
    cudaFuncSetAttribute(sweep, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Tile));
    begin_run(task);
    regroup<<<blocks, THREADS, 0, stream>>>(rows, all);
    unsigned bins = sort_into_bins(task, w, all);

    /* Sweep s ends step s and begins the next. */
    for (int64_t s = 0; s <= task->steps; s++) {
        const int phases = (s > 0 ? GATHER : 0) | (s < task->steps ? SCATTER : 0);
        cudaMemsetAsync(w.grid.sums, 0, w.grid.count * sizeof *w.grid.sums, stream);
        sweep<<<bins, THREADS, sizeof(Tile), stream>>>(model, w, all, phases);
        if (phases & SCATTER)
            update_nodes<<<ceil_div(w.grid.count, THREADS), THREADS, 0, stream>>>(model, w);
        if (s % BETWEEN_LOOKS != BETWEEN_LOOKS - 1)
            continue;
        const Progress progress = progress_so_far(task);
        if (progress.halted)
            break;
        if ((int64_t)progress.strays * STRAYS_TO_SORT > all.count)
            bins = sort_into_bins(task, w, all);
    }
    regroup<<<blocks, THREADS, 0, stream>>>(all, rows);
    end_run(task);
}

static const char *refuse(const task *)
{
    return refuse_tile(sizeof(Tile));
}

MPM_VARIANT(cuda, tuned) = {
    .name = "tuned",
    .idea = "the gather fused with the next scatter, all in shared memory",
    .run = run,
    .exact = true,
    .scratch = workspace_bytes,
    .refuse = refuse,
};
