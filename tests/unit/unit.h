/* Assertions, and a seeded source of cases. */
#ifndef PARLAB_UNIT_H
#define PARLAB_UNIT_H

#include <stdio.h>
#include <stdlib.h>

#include "problems/random.h"

static inline uint64_t test_seed(void)
{
    const char *text = getenv("PARLAB_TEST_SEED");
    return text ? strtoull(text, NULL, 10) : 1;
}

static inline uint64_t roll_bits(void)
{
    static uint64_t rolls;
    return random_bits(random_mix(test_seed()), rolls++);
}

/* From lo to hi, inclusive. */
static inline int64_t roll(int64_t lo, int64_t hi)
{
    return lo + (int64_t)(roll_bits() % (uint64_t)(hi - lo + 1));
}

/* The case in hand, shown if an assertion fails. */
static char context[512];
#define CASE(...) snprintf(context, sizeof context, __VA_ARGS__)

#define EXPECT(condition)                                                                          \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fprintf(stderr, "%s:%d: not true: %s\n  case: %s (seed %llu)\n", __FILE__, __LINE__,   \
                    #condition, context, (unsigned long long)test_seed());                         \
            exit(1);                                                                               \
        }                                                                                          \
    } while (0)

#endif
