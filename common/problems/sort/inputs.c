/* The keys that --init makes. */
#include <math.h>
#include <string.h>

#include "problems/random.h"
#include "problems/sort/parts.h"

/* Key i of n, from random stream `key`. */
typedef double rule(uint64_t key, int64_t i, int64_t n);

#define INPUT(name)                                                                                \
    static rule name##_key;                                                                        \
    static void make_##name(const struct job *job, int array, const int64_t at[AXES],              \
                            int64_t count, void *cells)                                            \
    {                                                                                              \
        const uint64_t stream = random_key(job->seed, array);                                      \
        for (int64_t j = 0; j < count; j++)                                                        \
            ((double *)cells)[j] = name##_key(stream, at[X] + j, job->task.size[X]);               \
    }                                                                                              \
    static double name##_key(uint64_t key UNUSED, int64_t i UNUSED, int64_t n UNUSED)
#define UNUSED __attribute__((unused))

INPUT(uniform)
{
    return random_double(key, i);
}

INPUT(exponential)
{
    return -log1p(-random_double(key, i));
}

/* The Box-Muller transform. */
INPUT(normal)
{
    return sqrt(2 * exponential_key(key, 2 * i, n)) * cos(2 * M_PI * random_double(key, 2 * i + 1));
}

/* The whole number k comes with probability log(1 + 1/k) / log(n + 1), or nearly in step
 * with 1/k. */
INPUT(zipf)
{
    return floor(pow((double)n + 1, random_double(key, i)));
}

INPUT(sorted)
{
    return ((double)i + random_double(key, i)) / (double)n;
}

INPUT(reversed)
{
    return sorted_key(key, n - 1 - i, n);
}

INPUT(almost_sorted)
{
    return random_bits(key, n + i) % 100 ? sorted_key(key, i, n) : random_double(key, i);
}

INPUT(equal)
{
    return random_double(key, 0);
}

INPUT(few)
{
    return random_double(key, n + random_bits(key, i) % 16);
}

INPUT(organ_pipe)
{
    return (double)min64(i, n - 1 - i);
}

/* Pure chance would never give a zero or an infinity, so one key in 16 is made special. */
INPUT(bits)
{
    const uint64_t sign = UINT64_C(1) << 63, exponent = UINT64_C(0x7ff) << 52;
    const uint64_t kind = random_bits(key, n + i) % 64;
    uint64_t bits = random_bits(key, i);
    if (kind < 4) /* a zero, an infinity, a subnormal, or a NaN */
        bits = (bits & (kind < 2 ? sign : ~exponent)) | (kind % 2 ? exponent : 0);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

const struct init sort_inits[] = {
    {"random", "uniform in [0, 1)", make_uniform},
    {"normal", "with mean 0 and deviation 1", make_normal},
    {"exponential", "with mean 1", make_exponential},
    {"zipf", "whole numbers from 1 to n; k is as frequent as 1/k", make_zipf},
    {"sorted", "already ascending", make_sorted},
    {"reversed", "descending", make_reversed},
    {"almost-sorted", "ascending, with one key in 100 random", make_almost_sorted},
    {"equal", "one value", make_equal},
    {"few", "16 values", make_few},
    {"organ-pipe", "rising, then falling", make_organ_pipe},
    {"bits", "any bit pattern, with zeros, infinities, subnormals and NaNs", make_bits},
    {0},
};
