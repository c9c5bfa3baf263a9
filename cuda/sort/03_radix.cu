/* Radix sort, least significant digit first.
 *
 * What changed: no comparisons. Each of eight passes orders the keys by one byte, and keeps the
 * order of those that agree in it. A warp counts the digits in its part of the keys; a prefix sum
 * turns the counts into places; the warp then moves its keys there, 32 at a time and in order.
 * What limits it: the 32 keys go to about as many different sectors, so stores do not coalesce; and
 * a warp for each part makes too few to hide the latency. A library's radix sort first orders each
 * tile in shared memory, and is then held by its 8 passes. */
#include "ordered.cuh"
#include "problems/sort/sort.h"

constexpr int DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS, LEAST_PART = 8192, MOST_PARTS = 4096;

struct Pass {
    const double *from;
    double *to;
    int64_t count, each; /* keys in all, and in a part */
    int shift;
    int (*counts)[DIGITS]; /* for each part */
    int64_t (*places)[DIGITS];
};

/* The lanes whose digit is the same as this one's. */
static __device__ unsigned lanes_like(int digit, bool present)
{
    unsigned same = __ballot_sync(~0u, present);
    for (int bit = 0; bit < DIGIT_BITS; bit++) {
        const unsigned ones = __ballot_sync(~0u, digit >> bit & 1);
        same &= digit >> bit & 1 ? ones : ~ones;
    }
    return same;
}

/* A block is one warp. Counting is moving from places that start at zero, without the stores. */
template <bool MOVE>
static __global__ void walk_part(Pass pass)
{
    __shared__ int64_t next[DIGITS];
    const int lane = threadIdx.x;
    for (int digit = lane; digit < DIGITS; digit += WARP)
        next[digit] = MOVE ? pass.places[blockIdx.x][digit] : 0;
    __syncwarp();

    const int64_t end = min(pass.count, (blockIdx.x + 1) * pass.each);
    const auto key_at = [&](int64_t i) { return i < end ? pass.from[i] : 0; };
    double upcoming = key_at(blockIdx.x * pass.each + lane);
    for (int64_t first = blockIdx.x * pass.each; first < end; first += WARP) {
        const bool present = first + lane < end;
        const double key = upcoming;
        upcoming = key_at(first + WARP + lane); /* on its way while this one is placed */
        const int digit = (ordered(key) >> pass.shift) % DIGITS;
        const unsigned same = lanes_like(digit, present), before = same & ((1u << lane) - 1);
        if (MOVE && present)
            pass.to[next[digit] + __popc(before)] = key;
        __syncwarp();
        if (present && !before)
            next[digit] += __popc(same);
        __syncwarp();
    }
    for (int digit = lane; !MOVE && digit < DIGITS; digit += WARP)
        pass.counts[blockIdx.x][digit] = next[digit];
}

/* A thread for each digit. Keys go in the order of their digits, and then of their parts. */
static __global__ void counts_to_places(const int (*__restrict__ counts)[DIGITS],
                                        int64_t (*__restrict__ places)[DIGITS], int parts)
{
    __shared__ int64_t totals[DIGITS];
    const int digit = threadIdx.x;
    int64_t total = 0, place = 0;
#pragma unroll 32
    for (int part = 0; part < parts; part++)
        total += counts[part][digit];
    totals[digit] = total;
    __syncthreads();
    for (int lower = 0; lower < digit; lower++)
        place += totals[lower];
#pragma unroll 32
    for (int part = 0; part < parts; part++) {
        places[part][digit] = place;
        place += counts[part][digit];
    }
}

static int parts_of(const task *task)
{
    return min64(key_room(task) / LEAST_PART + 1, MOST_PARTS);
}

static void run(task *task)
{
    double *buffer[] = {keys_of(task), (double *)task->scratch};
    const int parts = parts_of(task);
    const auto places = (int64_t(*)[DIGITS])(buffer[1] + key_room(task));
    const int64_t count = key_count(task), each = round_up(ceil_div(count, parts), WARP);
    for (int byte = 0; byte < 8; byte++) {
        const Pass pass = {buffer[byte % 2],
                           buffer[1 - byte % 2],
                           count,
                           each,
                           byte * DIGIT_BITS,
                           (int(*)[DIGITS])(places + parts),
                           places};
        walk_part<false><<<parts, WARP, 0, task_stream(task)>>>(pass);
        counts_to_places<<<1, DIGITS, 0, task_stream(task)>>>(pass.counts, places, parts);
        walk_part<true><<<parts, WARP, 0, task_stream(task)>>>(pass);
    }
}

static size_t scratch(const task *task)
{
    return copy_of_keys(task) + parts_of(task) * DIGITS * (sizeof(int) + sizeof(int64_t));
}

VARIANT(cuda, sort, radix) = {
    .name = "radix",
    .idea = "LSD radix sort: eight stable passes, a byte each",
    .run = run,
    .exact = true,
    .scratch = scratch,
};
