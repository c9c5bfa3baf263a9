/* The cases of sort. One is written KIND:COUNT. The kinds are the three below, and the inputs of
 * `parlab sort --init`. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "problems/sort/parts.h"
#include "shapes.h"

/* A CPU learns the branches of a sort that it repeats, so short inputs are many different ones. */
enum { KEYS_IN_A_RUN = 1 << 14, DIFFERENT_KEYS = 1 << 19, MOST_CALLS = 256 };

static void fill(__typeof__(pl_normal_keys) *make_row, double *keys, int64_t count, uint64_t dice)
{
#pragma omp parallel for if (count > WORTH_THREADS)
    for (int64_t i = 0; i < count; i += CHUNK_CELLS)
        make_row(&(struct task){.size = {count}, .seed = dice}, 0, (const int64_t[AXES]){i},
                 min64(CHUNK_CELLS, count - i), keys + i);
}

/* From 2 to 1,000 centres. A cluster is 1e-3 to 1e-9 times as wide as their span. */
static void make_clusters(double *keys, int64_t count, uint64_t dice)
{
    const int64_t centres = any_magnitude(dice, 0, 2, 1000);
    const double width = 1 / (double)any_magnitude(dice, 1, 1e3, 1e9);
    fill(pl_normal_keys, keys, count, dice);
#pragma omp parallel for if (count > WORTH_THREADS)
    for (int64_t i = 0; i < count; i++)
        keys[i] = random_double(~dice, random_bits(dice, 2 + i) % centres) + width * keys[i];
}

/* Seconds since 1970, to the millisecond. Events come in bursts, and are logged up to 1 s late. */
static void make_timestamps(double *keys, int64_t count, uint64_t dice)
{
    double now = 1.7e9;
    for (int64_t i = 0; i < count; i++) {
        now -=
            (random_bits(dice, 3 * i) % 200 ? 0.01 : 60) * log1p(-random_double(dice, 3 * i + 1));
        keys[i] = round(1000 * (now - random_double(dice, 3 * i + 2))) / 1000;
    }
}

/* Log-normal, in cents. Half of them end in .99. */
static void make_prices(double *keys, int64_t count, uint64_t dice)
{
    fill(pl_normal_keys, keys, count, dice);
#pragma omp parallel for if (count > WORTH_THREADS)
    for (int64_t i = 0; i < count; i++) {
        const double price = exp(3 + keys[i]);
        keys[i] = (random_bits(dice, i) % 2 ? round(100 * price) : 100 * ceil(price) - 1) / 100;
    }
}

static bool is_of_kind(const char *text, const char *kind)
{
    return !strncmp(text, kind, strlen(kind)) && text[strlen(kind)] == ':';
}

/* False if there is no such kind. */
static bool make_keys(const char *text, double *keys, int64_t count, uint64_t dice)
{
    static const struct pl_init inits[] = PL_SORT_INITS;
    for (size_t i = 0; i < sizeof inits / sizeof *inits; i++)
        if (is_of_kind(text, inits[i].name)) {
            fill(inits[i].make_row, keys, count, dice);
            return true;
        }
    if (is_of_kind(text, "clusters"))
        make_clusters(keys, count, dice);
    else if (is_of_kind(text, "timestamps"))
        make_timestamps(keys, count, dice);
    else if (is_of_kind(text, "prices"))
        make_prices(keys, count, dice);
    else
        return false;
    return true;
}

static void draw(char *text, uint64_t dice, int64_t index)
{
    static const char *const kinds[] = {"random",     "normal", "exponential",
                                        "zipf",       "few",    "clusters",
                                        "timestamps", "prices", "almost-sorted"};
    snprintf(text, LONGEST_CASE, "%s:%lld", kinds[index % (int64_t)(sizeof kinds / sizeof *kinds)],
             (long long)any_magnitude(dice, 0, 10, 1e7 * (double)device.scale));
}

struct arrays {
    int64_t count, batches; /* a batch has the inputs of one run */
    double *inputs;
};

static bool open_trial(struct trial *trial, const char *text, uint64_t dice)
{
    char *end = strchr(text, ':');
    const int64_t count = end ? strtoll(end + 1, &end, 10) : 0;
    /* The peers do not put NaNs last. */
    if (count < 1 || count > INT32_MAX || *end || is_of_kind(text, "bits"))
        return false;

    const int64_t calls = min64(MOST_CALLS, ceil_div(KEYS_IN_A_RUN, count));
    const int64_t batches = ceil_div(DIFFERENT_KEYS, calls * count);
    const size_t bytes = batches * calls * count * sizeof(double);
    double *keys = host_memory(bytes);
    for (int64_t i = 0; i < batches * calls; i++)
        if (!make_keys(text, keys + i * count, count, random_bits(dice, i))) {
            free(keys);
            return false;
        }
    struct arrays *x = host_memory(sizeof *x);
    *x = (struct arrays){count, batches, device.allocate(bytes)};
    device.copy(x->inputs, keys, bytes);
    free(keys);
    *trial =
        (struct trial){(double)count, calls, device.allocate(bytes / batches), calls * count, x};
    return true;
}

static void reset(const struct trial *trial, int64_t turn)
{
    const struct arrays *x = trial->arrays;
    device.copy(trial->result, x->inputs + turn % x->batches * trial->result_count,
                trial->result_count * sizeof(double));
}

static void run(const struct trial *trial, enum side side)
{
    const struct arrays *x = trial->arrays;
    for (int64_t i = 0; i < trial->calls; i++)
        device.sort(side, trial->result + i * x->count, x->count);
}

static void close_trial(const struct trial *trial)
{
    struct arrays *x = trial->arrays;
    device.release(x->inputs);
    device.release(trial->result);
    free(x);
}

const struct subject sorts = {"sort", draw, open_trial, reset, run, close_trial, "prices:1000"};
