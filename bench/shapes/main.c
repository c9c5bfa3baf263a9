/* Times whole calls of the library beside a peer's, by the wall clock, and prints a record of each
 * case. `make bench` runs it; docs/performance.md has the method. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "problems/sort/quicksort.h"
#include "shapes.h"

enum { TURNS = 3, MOST_RUNS_IN_A_TURN = 200 };
static const double TURN_SECONDS = 0.004;

void give_up(const char *what, const char *why)
{
    fprintf(stderr, "shapes: %s: %s\n", what, why);
    exit(1);
}

void *host_memory(size_t bytes)
{
    void *memory = malloc(bytes);
    if (!memory)
        give_up("malloc", "out of memory");
    return memory;
}

static double seconds_on(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* After a call, a library's threads spin for a while. They must not take the other side's cores.
 * Linux counts another thread's time only at a tick, so a nap is longer than the longest tick. */
static void wait_until_idle(void)
{
    for (int naps = 0; naps < 50; naps++) {
        const double before = seconds_on(CLOCK_PROCESS_CPUTIME_ID);
        nanosleep(&(struct timespec){.tv_nsec = 11000000}, NULL);
        if (seconds_on(CLOCK_PROCESS_CPUTIME_ID) - before < 0.001)
            return;
    }
}

/* Both sides must give the same numbers. It also warms them up. */
static void check(const struct subject *subject, const struct trial *trial, const char *text)
{
    const size_t bytes = trial->result_count * sizeof(double);
    double *result[SIDES];
    for (int side = 0; side < SIDES; side++) {
        subject->reset(trial, 0);
        subject->run(trial, side);
        device.copy(result[side] = host_memory(bytes), trial->result, bytes);
    }
    for (int64_t i = 0; i < trial->result_count; i++)
        if (result[OURS][i] != result[PEER][i])
            give_up(text, "the result differs from the peer's");
    free(result[OURS]);
    free(result[PEER]);
}

/* The sides take turns, because a machine's speed drifts. Gives the median time of a call. */
static void measure(const struct subject *subject, const struct trial *trial, int threads,
                    double seconds[SIDES])
{
    double samples[SIDES][TURNS * MOST_RUNS_IN_A_TURN];
    int count[SIDES] = {0};
    for (int turn = 0; turn < TURNS * SIDES; turn++) {
        const int side = turn % SIDES;
        if (threads > 1)
            wait_until_idle();
        const double end = seconds_on(CLOCK_MONOTONIC) + TURN_SECONDS;
        for (int run = 0; run < MOST_RUNS_IN_A_TURN; run++) {
            subject->reset(trial, count[side]);
            const double start = seconds_on(CLOCK_MONOTONIC);
            subject->run(trial, side);
            const double stop = seconds_on(CLOCK_MONOTONIC);
            samples[side][count[side]++] = (stop - start) / (double)trial->calls;
            if (stop > end)
                break;
        }
    }
    for (int side = 0; side < SIDES; side++) {
        quicksort(samples[side], count[side]);
        seconds[side] = (samples[side][(count[side] - 1) / 2] + samples[side][count[side] / 2]) / 2;
    }
}

static int64_t number(const char *text, int64_t least, int64_t most)
{
    char *end;
    const int64_t value = strtoll(text, &end, 10);
    if (end == text || *end || value < least || value > most) {
        fprintf(stderr, "shapes: '%s' is not a whole number from %lld to %lld\n", text,
                (long long)least, (long long)most);
        exit(2);
    }
    return value;
}

int main(int argc, char **argv)
{
    const struct subject *subject = argc > 1 && !strcmp(argv[1], sorts.name) ? &sorts : &products;
    if (argc < 5 || strcmp(argv[1], subject->name) != 0) {
        fprintf(stderr,
                "usage: %s matmul|sort THREADS SEED COUNT      draws so many cases\n"
                "       %s matmul|sort THREADS SEED CASE...    such as %s or %s\n",
                argv[0], argv[0], products.example, sorts.example);
        return 2;
    }
    const int threads = (int)number(argv[2], 1, MAX_THREADS);
    const int64_t seed = number(argv[3], 0, INT32_MAX);
    const bool drawn = argc == 5 && !strchr(argv[4], ':');
    const int64_t cases = drawn ? number(argv[4], 1, 1000000) : argc - 4;
    const char *peer = (subject == &sorts ? device.start_sort : device.start_matmul)(threads);

    for (int64_t i = 0; i < cases; i++) {
        char own[LONGEST_CASE];
        const char *text = drawn ? own : argv[4 + i];
        if (drawn)
            subject->draw(own, random_bits(random_key(seed, STREAM_SHAPES), i), i);
        /* The numbers follow from the seed and the text, so a case can be run again alone. */
        uint64_t dice = seed;
        for (const char *letter = text; *letter; letter++)
            dice = random_bits(dice, *letter);
        struct trial trial;
        if (text[strspn(text, "abcdefghijklmnopqrstuvwxyzNT0123456789-:")] ||
            !subject->open(&trial, text, dice)) {
            fprintf(stderr, "shapes: '%s' is not a case, such as %s\n", text, subject->example);
            return 2;
        }
        double seconds[SIDES];
        check(subject, &trial, text);
        measure(subject, &trial, threads, seconds);
        subject->close(&trial);
        printf("{\"problem\":\"%s\",\"backend\":\"%s\",\"variant\":\"library\",\"threads\":%d,"
               "\"seed\":%lld,\"case\":\"%s\","
               "\"size\":%.0f,\"seconds\":%.4g,\"peer_seconds\":%.4g,\"ratio\":%.3f,\"peer\":\"%"
               "s\"}\n",
               subject->name, device.backend, threads, (long long)seed, text, trial.size,
               seconds[OURS], seconds[PEER], seconds[PEER] / seconds[OURS], peer);
        fflush(stdout);
    }
    return 0;
}
