#include "core/memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

enum {
    HUGE_PAGE = 2 << 20,
    LARGE = 2 * HUGE_PAGE,
    COLOUR_STEP = 4096 + 17 * CACHE_LINE, /* no power of two, so rows rarely line up again */
};

void *pl_allocate(size_t bytes, int colour)
{
    const size_t offset = CACHE_LINE + (size_t)colour * COLOUR_STEP;
    const size_t alignment = bytes >= LARGE ? HUGE_PAGE : CACHE_LINE;
    void *block;
    if (bytes > PTRDIFF_MAX - offset || posix_memalign(&block, alignment, offset + bytes))
        return NULL;
#ifdef MADV_HUGEPAGE
    if (bytes >= LARGE)
        madvise(block, offset + bytes, MADV_HUGEPAGE); /* only a hint */
#endif
    void **memory = (void **)((char *)block + offset);
    memory[-1] = block;
    return memory;
}

void pl_release(void *memory)
{
    if (memory)
        free(((void **)memory)[-1]);
}
