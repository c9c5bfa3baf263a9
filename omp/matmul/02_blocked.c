/* Cache blocking.
 *
 * What changed: a thread takes a tile of C, and adds to it the products of tiles of A and B, one
 * pair at a time. Three tiles of side T fit the cache, and give 2T^3 flops, so memory traffic falls
 * T times. The inner loop now runs from cache, which makes vector instructions worth having.
 * What limits it: two loads and a store for each multiply-add. Also, a tile's columns are far
 * apart, and where that distance is a large power of two they compete for the same few
 * cache sets. */
#include "problems/matmul/matmul.h"

static ALWAYS_INLINE void multiply_tiles(struct product p)
{
    for (int64_t j = 0; j < p.n; j++)
        for (int64_t l = 0; l < p.k; l++) {
            const double factor = p.b[l + j * p.ldb];
#pragma omp simd
            for (int64_t i = 0; i < p.m; i++)
                p.c[i + j * p.ldc] += p.a[i + l * p.lda] * factor;
        }
}
ISA_CLONES(multiply_tiles, (struct product p), (p));

static void run(struct task *task)
{
    const struct product p = product_of(task);
    const int64_t tile = task->knob[0];
#pragma omp parallel for collapse(2) schedule(dynamic)
    for (int64_t j = 0; j < p.n; j += tile)
        for (int64_t i = 0; i < p.m; i += tile)
            for (int64_t l = 0; l < p.k; l += tile)
                multiply_tiles_for[task->isa](part_of(p, i, tile, j, tile, l, tile));
}

VARIANT(omp, matmul, blocked) = {
    .name = "blocked",
    .idea = "tiles that fit the cache, with vector instructions",
    .run = run,
    .threaded = true,
    .per_isa = true,
    .first_touch = true,
    .knobs = {{"tile", 128, 1, 4096, "elements along a side"}},
};
