/* Main memory for large arrays. */
#ifndef PARLAB_MEMORY_H
#define PARLAB_MEMORY_H

#include <stddef.h>

enum { CACHE_LINE = 64 };

/* Untouched memory, aligned to a cache line, on huge pages if it is large; NULL if there is none.
 * Arrays that are used together take different colours, so that their elements fall into
 * different cache sets. */
void *pl_allocate(size_t bytes, int colour);
void pl_release(void *memory);

#endif
