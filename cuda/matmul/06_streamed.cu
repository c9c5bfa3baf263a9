/* Streams: the copies and the computing overlap. The time of this rung includes its copies.
 *
 * What changed: the matrices start and end in main memory. A panel of C's columns needs all of A,
 * but only the same columns of B. So A goes in first. Then one panel of B comes in while the tuned
 * kernel multiplies another, and a panel of C goes out (streams.cuh).
 *
 * Matrices are column-major, so a panel is one piece of memory. C starts as zeros, and the GPU can
 * make those itself.
 * What limits it: nothing is computed until A has arrived. After that, the tensor cores if the
 * matrices are large, and the bus if they are small. The copies need pinned memory to overlap; try
 * --host-memory pageable. */
#include "core/memory.h"
#include "streams.cuh"
#include "tuned.h"

namespace
{

enum { KNOB_SLOTS, KNOB_PANELS };

/* What is on the GPU: all of A, and a panel of B and of C for each slot. */
struct Panels {
    int slots;
    int64_t columns;
    double *a, *b[MOST_SLOTS], *c[MOST_SLOTS];
    size_t bytes;
};

Panels panels_of(const task *task)
{
    constexpr int TILE = 64; /* columns of the tuned kernel's tiles */
    const int64_t m = task->size[SIZE_M], n = task->size[SIZE_N], k = task->size[SIZE_K];
    Panels p = {};
    p.columns = min64(n, round_up(ceil_div(n, task->knob[KNOB_PANELS]), TILE));
    p.slots = min64(task->knob[KNOB_SLOTS], ceil_div(n, p.columns));
    arena arena = {task->scratch, 0, !task->scratch};
    p.a = CARVE(&arena, double, m *k);
    for (int i = 0; i < p.slots; i++) {
        p.b[i] = CARVE(&arena, double, k *p.columns);
        p.c[i] = CARVE(&arena, double, m *p.columns);
    }
    p.bytes = arena.used;
    return p;
}

void run(task *task)
{
    const int64_t m = task->size[SIZE_M], n = task->size[SIZE_N], k = task->size[SIZE_K];
    const auto host = [&](int matrix) { return (double *)task->array[matrix].host; };
    const Panels p = panels_of(task);
    const Streams &s = pl_streams();
    struct task computing = {};
    computing.stream = s.compute;
    s.order(task_stream(task), s.in);
    cudaMemcpyAsync(p.a, host(MATRIX_A), m * k * sizeof(double), cudaMemcpyHostToDevice, s.in);
    for (int64_t panel = 0, j = 0; j < n; panel++, j += p.columns) {
        const int slot = panel % p.slots;
        const int64_t columns = min64(p.columns, n - j);
        const size_t b_bytes = k * columns * sizeof(double), c_bytes = m * columns * sizeof(double);

        if (panel >= p.slots)
            cudaStreamWaitEvent(s.in, s.emptied[slot], 0);
        cudaMemcpyAsync(p.b[slot], host(MATRIX_B) + j * k, b_bytes, cudaMemcpyHostToDevice, s.in);

        s.order(s.in, s.compute);
        cudaMemsetAsync(p.c[slot], 0, c_bytes, s.compute);
        pl_queue_gemm(&computing, {m, columns, k, p.a, p.b[slot], p.c[slot], m, k, m}, PLAIN);

        s.order(s.compute, s.out);
        cudaMemcpyAsync(host(MATRIX_C) + j * m, p.c[slot], c_bytes, cudaMemcpyDeviceToHost, s.out);
        cudaEventRecord(s.emptied[slot], s.out);
    }
    s.order(s.out, task_stream(task));
}

size_t scratch(const task *task)
{
    return panels_of(task).bytes;
}

} // namespace

VARIANT(cuda, matmul, streamed) = {
    .name = "streamed",
    .idea = "panels on several streams, so that copies overlap; its time includes them",
    .run = run,
    .knobs = {{"slots", 4, 1, MOST_SLOTS, "panels on the GPU at a time; with 1, nothing overlaps"},
              {"panels", 16, 1, 1 << 16, "the most; a panel has at least 64 columns"}},
    .scratch = scratch,
    .includes_transfer = true,
};
