/* Main memory for large arrays. */
#ifndef PARLAB_MEMORY_H
#define PARLAB_MEMORY_H

#include <stdbool.h>
#include <stddef.h>

enum { CACHE_LINE = 64 };

/* Untouched memory, aligned to a cache line, on huge pages if it is large; NULL if there is none.
 * Arrays that are used together take different colours, so that their elements fall into
 * different cache sets. */
void *pl_allocate(size_t bytes, int colour);
void pl_release(void *memory);

/* Divides a variant's scratch. The same calls on an arena that is `measuring` add up what
 * it needs. */
struct arena {
    void *memory;
    size_t used;
    bool measuring;
};

#define CARVE(arena, type, count) ((type *)carve(arena, (size_t)(count) * sizeof(type)))

static inline void *carve(struct arena *arena, size_t bytes)
{
    void *piece = arena->measuring ? NULL : (char *)arena->memory + arena->used;
    arena->used += (bytes + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    return piece;
}

#endif
