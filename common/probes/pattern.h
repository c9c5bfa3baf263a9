/* Bytes that show whether they arrived, and in the right place. */
#ifndef PARLAB_PATTERN_H
#define PARLAB_PATTERN_H

#include <string.h>

#include "problems/random.h"

static inline void fill_pattern(char *bytes, int64_t count, uint64_t key)
{
    for (int64_t i = 0; i < count; i += 8) {
        const uint64_t word = random_bits(key, i) | 0x0101010101010101u; /* no byte is 0 */
        if (i + 8 <= count)
            memcpy(bytes + i, &word, 8);
        else
            memcpy(bytes + i, &word, count - i);
    }
}

static inline bool has_pattern(const char *bytes, int64_t count, uint64_t key)
{
    for (int64_t i = 0; i < count; i += 8) {
        const uint64_t word = random_bits(key, i) | 0x0101010101010101u;
        if (i + 8 <= count ? memcmp(bytes + i, &word, 8) != 0
                           : memcmp(bytes + i, &word, count - i) != 0)
            return false;
    }
    return true;
}

#endif
