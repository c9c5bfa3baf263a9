/* Sorting the particles into bins: a counting sort by their nearest node. A bin is a block of 256
 * nodes, and one thread block works on it. */
#ifndef PARLAB_MPM_BINS_CUH
#define PARLAB_MPM_BINS_CUH

#include "core/memory.h"
#include "progress.cuh"
#include "sort/scan.cuh"

namespace
{

constexpr int THREADS = 256, PIECE = 4; /* columns that are moved at a time */

/* A bin's nodes along an axis; and its tile's, which has room for a particle to travel a cell. */
__host__ __device__ constexpr int bin_side(int axis)
{
    return DIMS == 2 ? (axis == X ? 32 : axis == Y ? 8 : 1) : axis == Z ? 4 : 8;
}
constexpr int MARGIN = 2;
__host__ __device__ constexpr int tile_side(int axis)
{
    return axis < DIMS ? bin_side(axis) + 2 * MARGIN : 1;
}
constexpr int TILE_NODES = tile_side(X) * tile_side(Y) * tile_side(Z);

struct Bin {
    unsigned first, count;
    int origin[AXES]; /* of its tile */

    __device__ bool holds(const shape &s) const
    {
        bool all = true;
        FOR_EACH (a, DIMS)
            all &= (unsigned)(s.nearest[a] - 1 - origin[a]) < tile_side(a) - 2;
        return all;
    }

    /* The index in the grid of the tile's node n; or -1, if it is outside. */
    __device__ int64_t node_in(const grid &grid, int n) const
    {
        const int place[AXES] = {n % tile_side(X), n / tile_side(X) % tile_side(Y),
                                 n / (tile_side(X) * tile_side(Y))};
        int64_t index = 0;
        FOR_EACH (i, DIMS) {
            const int a = DIMS - 1 - i, at = origin[a] + place[a] - (int)grid.nodes.lo[a];
            const int side = (int)(grid.nodes.hi[a] - grid.nodes.lo[a]);
            if (at < 0 || at >= side)
                return -1;
            index = index * side + at;
        }
        return index;
    }
};

/* Groups of so many particles are stored column by column. With 1, they are the usual rows. */
template <int GROUP>
struct Particles {
    float *numbers;
    int64_t count;

    __device__ float &at(int64_t p, int column) const
    {
        const int64_t first = p - p % GROUP;
        const int width = count - first < GROUP ? (int)(count - first) : GROUP;
        return numbers[first * COLUMNS + column * width + (int)(p - first)];
    }

    __device__ particle read(int64_t p) const
    {
        float row[COLUMNS];
        FOR_EACH (c, COLUMNS)
            row[c] = at(p, c);
        particle whole;
        memcpy(&whole, row, sizeof whole);
        return whole;
    }

    __device__ void write(int64_t p, const particle &whole, int columns) const
    {
        float row[COLUMNS];
        memcpy(row, &whole, sizeof whole);
        FOR_EACH (c, COLUMNS)
            if (c < columns)
                at(p, c) = row[c];
    }
};

/* All of a variant's scratch. */
struct Workspace {
    Progress *progress;
    struct grid grid;
    int along[AXES];    /* blocks of nodes */
    unsigned *totals;   /* of bins, and of particles, so far */
    unsigned *places;   /* for each node: its particles; then the first one's place in its block */
    Bin *blocks, *bins; /* every block's, and those that are not empty */
    unsigned *source;   /* of the particle for each place */
    float *spare;

    Workspace(arena *arena, const task *task) : along()
    {
        const int64_t count = particle_count(task);
        progress = CARVE(arena, Progress, 1);
        void *nodes = carve(arena, whole_grid_bytes(task));
        grid = arena->measuring ? (struct grid){} : grid_in(nodes, all_nodes(task));
        for (int a = 0; a < AXES; a++)
            along[a] = a < DIMS ? (int)ceil_div(task->size[a] + 1, bin_side(a)) : 1;
        totals = CARVE(arena, unsigned, 2);
        places = CARVE(arena, unsigned, block_count() * THREADS);
        blocks = CARVE(arena, Bin, block_count());
        bins = CARVE(arena, Bin, min64(count, block_count()));
        source = CARVE(arena, unsigned, count);
        spare = CARVE(arena, float, count *PIECE);
    }

    int64_t block_count() const
    {
        return (int64_t)along[X] * along[Y] * along[Z];
    }
};

size_t workspace_bytes(const task *task)
{
    arena arena = {nullptr, 0, true};
    Workspace(&arena, task);
    return arena.used;
}

/* Its block's number times 256, plus its node's in the block. A particle that is outside the grid
 * goes to the edge, and is found out later. */
template <int GROUP>
__device__ int64_t key_of(const model &model, const Workspace &w, Particles<GROUP> all, int64_t p)
{
    int64_t block = 0;
    int node = 0;
    FOR_EACH (i, DIMS) {
        const int a = DIMS - 1 - i;
        const float x = all.at(p, a) * model.per_cell + 0.5f;
        const int nearest = (int)least(most(x, 0), (float)(model.nodes.hi[a] - 2));
        block = block * w.along[a] + nearest / bin_side(a);
        node = node * bin_side(a) + nearest % bin_side(a);
    }
    return block * THREADS + node;
}

template <int GROUP>
__global__ void count_particles(model model, Workspace w, Particles<GROUP> all)
{
    const int64_t p = thread_index();
    if (p < all.count)
        ((unsigned *)w.spare)[p] = atomicAdd(&w.places[key_of(model, w, all, p)], 1);
}

__global__ void make_bins(Workspace w)
{
    __shared__ unsigned warp_totals[WARP];
    const unsigned here = w.places[thread_index()], before = exclusive_scan(here, warp_totals);
    w.places[thread_index()] = before;
    if (threadIdx.x < THREADS - 1 || before + here == 0)
        return;
    Bin bin = {atomicAdd(&w.totals[1], before + here), before + here};
    for (int a = 0, rest = blockIdx.x; a < DIMS; rest /= w.along[a++])
        bin.origin[a] = rest % w.along[a] * bin_side(a) - MARGIN;
    w.blocks[blockIdx.x] = w.bins[atomicAdd(&w.totals[0], 1)] = bin;
}

/* Thread t of a bin takes its places t, t + 256 and so on. It is dealt particles that are next to
 * each other in the sorted order. So the threads of a warp have different nodes at any time, and
 * their atomics need not wait for each other. */
static __device__ unsigned deal(unsigned rank, unsigned count)
{
    const unsigned each = count / THREADS, with_more = count % THREADS;
    if (rank < with_more * (each + 1))
        return rank % (each + 1) * THREADS + rank / (each + 1);
    rank -= with_more * (each + 1);
    return rank % each * THREADS + with_more + rank / each;
}

template <int GROUP>
__global__ void find_places(model model, Workspace w, Particles<GROUP> all)
{
    const int64_t p = thread_index();
    if (p >= all.count)
        return;
    const int64_t key = key_of(model, w, all, p);
    const Bin bin = w.blocks[key / THREADS];
    w.source[bin.first + deal(w.places[key] + ((unsigned *)w.spare)[p], bin.count)] = (unsigned)p;
}

/* A few columns go to the spare memory in their new order, and then come back. */
template <int GROUP>
__global__ void move_columns(Workspace w, Particles<GROUP> all, int first, bool back)
{
    const int64_t p = thread_index();
    for (int c = 0; p < all.count && c < PIECE && first + c < COLUMNS; c++)
        if (back)
            all.at(p, first + c) = w.spare[c * all.count + p];
        else
            w.spare[c * all.count + p] = all.at(w.source[p], first + c);
}

__global__ void move_ids(Workspace w, const int64_t *ids, int64_t count)
{
    if (thread_index() < count)
        ((int64_t *)w.spare)[thread_index()] = ids[w.source[thread_index()]];
}

/* Waits for the GPU, and returns the number of bins. */
template <int GROUP>
unsigned sort_into_bins(const task *task, const Workspace &w, Particles<GROUP> all)
{
    const cudaStream_t stream = task_stream(task);
    const model model = model_of(task);
    const int64_t blocks = ceil_div(all.count, THREADS);
    cudaMemsetAsync(w.totals, 0, 2 * sizeof *w.totals, stream);
    cudaMemsetAsync(w.places, 0, w.block_count() * THREADS * sizeof *w.places, stream);
    cudaMemsetAsync(&w.progress->strays, 0, sizeof w.progress->strays, stream);
    count_particles<<<blocks, THREADS, 0, stream>>>(model, w, all);
    make_bins<<<w.block_count(), THREADS, 0, stream>>>(w);
    find_places<<<blocks, THREADS, 0, stream>>>(model, w, all);
    for (int first = 0; first < COLUMNS; first += PIECE)
        for (int back = 0; back < 2; back++)
            move_columns<<<blocks, THREADS, 0, stream>>>(w, all, first, back);
    move_ids<<<blocks, THREADS, 0, stream>>>(w, ids_of(task), all.count);
    cudaMemcpyAsync(ids_of(task), w.spare, all.count * sizeof(int64_t), cudaMemcpyDefault, stream);
    return read_back(task, w.totals, 1u);
}

/* A particle that has left its bin's tile is a stray. It goes straight to the grid. */
static __device__ __noinline__ void scatter_stray(model model, Workspace w, particle p)
{
    const load load = load_of(&model, &p);
    const shape shape = shape_of(&model, &p);
    for (int k = 0; k < NEAR; k++) {
        float part[SUMS];
        parts_of(&load, weight_of(&shape, k), part);
        FOR_EACH (c, SUMS)
            add_atomically(&w.grid.sums[node_of(&w.grid, &shape, k)][c], (int64_t)part[c]);
    }
    atomicAdd(&w.progress->strays, 1ull);
}

__global__ void update_nodes(model model, Workspace w)
{
    if (thread_index() == 0)
        end_scatter(w.progress);
    if (thread_index() < w.grid.count)
        update_node(&model, &w.grid, thread_index());
}

/* Tiles need more shared memory than a kernel gets without asking. */
const char *refuse_tile(int bytes)
{
    return bytes > gpu_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin)
               ? "a tile does not fit into this GPU's shared memory"
               : nullptr;
}

} // namespace

#endif
