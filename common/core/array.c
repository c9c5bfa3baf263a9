#include "core/array.h"

#include <string.h>

void pl_array_copy(const struct array *to, const struct array *from, struct box box, int threads)
{
    int64_t shape[AXES];
    box_chunk_shape(box, CHUNK_CELLS, shape);
    const int64_t chunks = box_tiles(box, shape);
    (void)threads;
#pragma omp parallel for schedule(static) num_threads(threads) if (chunks > 1)
    for (int64_t i = 0; i < chunks; i++) {
        const struct box chunk = box_tile(box, shape, i);
        const int64_t x = chunk.lo[X];
        FOR_ROWS (chunk, y, z)
            memcpy(array_at(to, x, y, z), array_at(from, x, y, z),
                   box_extent(chunk, X) * to->element);
    }
}
