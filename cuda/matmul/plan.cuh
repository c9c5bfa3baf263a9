/* Which kernel 05_tuned.cu runs, and how its work is divided. It estimates the time of each
 * choice, and takes the shortest. A poor estimate costs only speed. */
#ifndef PARLAB_MATMUL_PLAN_CUH
#define PARLAB_MATMUL_PLAN_CUH

#include <tuple>

#include "pipeline.cuh"
#include "vector.cuh"

namespace
{

using Function = void (*)(Gemm, int);

/* Microseconds on an H100, fitted to the times of 7,400 random products. A turn is one round of a
 * kernel's loop. */
struct Costs {
    float block_alone, turn_alone; /* where nothing hides their latency */
    float block, turn;             /* on a busy multiprocessor */
    float memory;                  /* over the time of a copy */
};

struct Kernel {
    Function (*function)(const Gemm &);
    int rows, columns, terms; /* of a tile, and of a turn */
    int resident;             /* blocks on a multiprocessor */
    int shared_bytes;         /* 0 unless it is the pipeline */
    Costs costs;
};

/* Whether all three matrices can be moved two elements at a time. */
bool in_pairs(const Gemm &g)
{
    const int64_t of_a = g.a.down == 1 ? g.m | g.a.across : g.k | g.a.down;
    const int64_t of_b = g.b.down == 1 ? g.k | g.b.across : g.n | g.b.down;
    const uintptr_t corners = (uintptr_t)g.a.corner | (uintptr_t)g.b.corner | (uintptr_t)g.c.corner;
    return (of_a | of_b | g.m | g.c.across) % 2 == 0 && corners % sizeof(double2) == 0;
}

template <typename S, typename Unit>
Function for_layout(const Gemm &g)
{
    if (g.a.down == 1)
        return g.b.down == 1 ? multiply_in_stages<S, Unit, false, false>
                             : multiply_in_stages<S, Unit, false, true>;
    return g.b.down == 1 ? multiply_in_stages<S, Unit, true, false>
                         : multiply_in_stages<S, Unit, true, true>;
}

template <typename S>
constexpr Kernel pipeline(Costs costs)
{
    return {[](const Gemm &g) {
                return in_pairs(g) ? for_layout<S, double2>(g) : for_layout<S, double>(g);
            },
            S::ROWS,
            S::COLUMNS,
            TERMS,
            S::BLOCKS,
            S::SHARED_BYTES,
            costs};
}

template <int M, int N, int STEPS, int BLOCKS>
constexpr Kernel direct(Costs costs)
{
    return {[](const Gemm &) -> Function { return multiply_directly<M, N, STEPS, BLOCKS>; },
            M *MMA_ROWS,
            N *MMA_COLUMNS,
            STEPS *MMA_TERMS,
            BLOCKS,
            0,
            costs};
}

template <int STEPS, int BLOCKS>
constexpr Kernel vector(Costs costs)
{
    return {[](const Gemm &) -> Function { return multiply_vector<STEPS, BLOCKS>; },
            1,
            1,
            STEPS *WARP,
            BLOCKS,
            0,
            costs};
}

const char *const tile_names[] = {"auto",     "large",   "small", "direct32",
                                  "direct16", "direct8", "long",  "vector"};
const Kernel kernels[] = {
    pipeline<LargeTiles>({1.31f, 0.512f, 6.65f, 0.472f, 0.245f}),
    pipeline<SmallTiles>({2.77f, 0.304f, 2.48f, 0.266f, 0.979f}),
    direct<2, 4, 1, 2>({4.41f, 0.48f, 1.79f, 0.764f, 1.22f}),
    direct<2, 2, 1, 3>({3.31f, 0.271f, 0.526f, 0.496f, 1.07f}),
    direct<2, 1, 1, 4>({1.92f, 0.317f, 0.291f, 0.418f, 0.938f}),
    direct<1, 1, 4, 3>({1.14f, 0.253f, 0.356f, 0.761f, 0.827f}),
    vector<8, 4>({0.681f, 0.192f, 0.004f, 0.279f, 0.679f}),
};
constexpr int KERNELS = sizeof kernels / sizeof *kernels;

struct Plan {
    const Kernel *kernel; /* null if none can run */
    bool transposed;      /* it computes C' = B' A' */
    int ways;
    int64_t blocks, slices, terms; /* blocks and terms of one slice */
    float time;
};

/* What a plan is for. A kernel or a number of slices that is 0 may be chosen. */
struct Demand {
    int64_t m, n, k;
    bool terms_adjacent; /* in memory, in the matrix that a vector multiplies */
    int kernel, slices;
    int multiprocessors, shared_bytes;

    auto members() const
    {
        return std::tie(m, n, k, terms_adjacent, kernel, slices, multiprocessors, shared_bytes);
    }
};

/* The narrow tiles have few columns. So a product that has few rows is transposed for them. */
bool has_few_rows(int64_t m, int64_t n)
{
    return m < n && m <= MMA_COLUMNS;
}

float bytes_from_memory(const Plan &plan, const Demand &d)
{
    constexpr float IN_L2 = 25e6f / sizeof(double);
    const float m = plan.transposed ? d.n : d.m, n = plan.transposed ? d.m : d.n, k = d.k;
    if (m * k + k * n + m * n <= IN_L2)
        return 0;
    /* Only the pipeline goes in bands. The others read a large A for each column of tiles. */
    const bool once = plan.kernel->shared_bytes || 2 * m * k <= IN_L2;
    const float times = once ? 1 : ceilf(n / plan.kernel->columns);
    return sizeof(double) * (times * m * k + k * n + 2 * m * n);
}

/* The three limits are latency, throughput and memory. Near a tie, each adds something. */
float estimate(const Plan &plan, const Demand &d)
{
    constexpr float BYTES_A_MICROSECOND = 3e6f, SECOND_KERNEL = 5.56f, PARTIAL_SUM = 1.19e-6f;
    const Kernel &kernel = *plan.kernel;
    const Costs &costs = kernel.costs;
    const float turns = ceilf((float)plan.terms / (kernel.terms * plan.ways));
    const float blocks = ceilf((float)plan.blocks * plan.slices / d.multiprocessors);
    /* A lane that reads on its own gets a sector of four elements. */
    const float waste = kernel.columns == 1 && !d.terms_adjacent ? 4 : 1;
    /* With fewer than two blocks on each multiprocessor, too few loads are under way. */
    const float busy = fminf(1, (float)plan.blocks * plan.slices / (2 * d.multiprocessors));
    const float limits[] = {
        ceilf(blocks / kernel.resident) * (costs.block_alone + turns * costs.turn_alone),
        blocks * (costs.block + turns * costs.turn * waste),
        costs.memory * bytes_from_memory(plan, d) / (busy * BYTES_A_MICROSECOND)};
    double sum = 0;
    for (const double limit : limits)
        sum += limit * limit * limit * limit;
    return sqrt(sqrt(sum)) +
           (plan.slices > 1 ? SECOND_KERNEL + PARTIAL_SUM * plan.slices * d.m * d.n : 0);
}

void consider(Plan *best, const Kernel &kernel, const Demand &d)
{
    Plan plan = {&kernel, !kernel.shared_bytes && has_few_rows(d.m, d.n), 1};
    const int64_t m = plan.transposed ? d.n : d.m, n = plan.transposed ? d.m : d.n;
    if (kernel.shared_bytes > d.shared_bytes || (kernel.columns == 1 && n > 1))
        return;

    const int64_t tiles = ceil_div(m, kernel.rows) * ceil_div(n, kernel.columns);
    const int64_t wave = d.multiprocessors * kernel.resident;
    while (!kernel.shared_bytes && plan.ways < DIRECT_WARPS &&
           2 * tiles * plan.ways < wave * DIRECT_WARPS && d.k > kernel.terms * plan.ways)
        plan.ways *= 2;
    plan.blocks = kernel.shared_bytes ? tiles : ceil_div(tiles * plan.ways, DIRECT_WARPS);
    if (tiles > MOST_BLOCKS_X / DIRECT_WARPS)
        return;

    for (const int64_t blocks : {(int64_t)0, (int64_t)d.multiprocessors, wave, 2 * wave}) {
        const int64_t slices = d.slices ? d.slices : max64(1, blocks / plan.blocks);
        plan.terms = slices > 1 ? round_up(ceil_div(d.k, slices), kernel.terms * plan.ways) : d.k;
        plan.slices = plan.terms < d.k ? ceil_div(d.k, plan.terms) : 1;
        plan.time = estimate(plan, d);
        if (!best->kernel || plan.time < best->time)
            *best = plan;
        if (d.k <= 4 * kernel.terms * plan.ways) /* too short to be worth slicing */
            break;
    }
}

/* A small product is over in microseconds, and a call asks several times. So this remembers. */
Plan plan_for(const Demand &d)
{
    static thread_local Demand asked;
    static thread_local Plan best;
    if (asked.members() == d.members())
        return best;
    asked = d;
    best = {};
    for (int i = 0; i < KERNELS; i++)
        if (!d.kernel || d.kernel == i + 1)
            consider(&best, kernels[i], d);
    return best;
}

} // namespace

#endif
