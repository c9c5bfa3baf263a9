/* Sample sort in three passes.
 *
 * What changed: a radix sort spends a pass on every byte of the key, but log2 n bits are enough to
 * tell n keys apart. A sample sort takes splitters from a sorted sample of the keys. Even if the
 * input is skewed, they cut it into buckets of nearly equal size. Two levels of partitioning, each
 * a few hundred ways, make the buckets small enough for shared memory. The third pass sorts them
 * there.
 *
 *     2^28 keys  ->  317 segments  ->  100,489 buckets of about 2,700  ->  sorted
 *           partition.cuh     partition.cuh                      finish.cuh
 *
 * The sample is sorted by the same code. A frequent value gets a bucket of its own, which needs no
 * sorting. Nothing is read back to the host, so all the launches are queued at once.
 * What limits it, as Nsight Compute shows for 2^28 keys on an H100: memory. Each pass moves the
 * keys just once, at 61 to 65% of the peak bandwidth; a partition writes runs of only about 100
 * bytes. Another tenth of the time goes into counting the keys for the second partition, at 87% of
 * the peak. The first avoids that (guess.cuh). */
#include "core/memory.h"
#include "finish.cuh"
#include "guess.cuh"
#include "sample.cuh"

namespace
{

enum { KNOB_BUCKET, KNOB_WAYS, KNOB_SAMPLES };

struct Plan {
    int levels, ways, buckets, oversampling;

    int64_t samples() const
    {
        return (buckets - 1) * (int64_t)oversampling;
    }
};

Plan plan_for(const task *task, int64_t count)
{
    if (count <= finishing::CAPACITY)
        return {0, 1, 1, 0};
    const int64_t wanted = ceil_div(count, task->knob[KNOB_BUCKET]) + 1;
    for (int levels = 1;; levels++)
        for (int ways = 2; ways <= task->knob[KNOB_WAYS]; ways++) {
            int64_t buckets = 1;
            for (int level = 0; level < levels; level++)
                buckets *= ways;
            if (buckets >= wanted)
                return {levels, ways, (int)buckets,
                        (int)min64(task->knob[KNOB_SAMPLES], count / 2 / buckets)};
        }
}

struct Workspace {
    double *copy;
    /* Bucket b holds the keys with splitters[b] <= key < splitters[b + 1]. No number is at or above
     * a splitter that is NaN. The last bucket has such a splitter, because that bucket is reserved
     * for the NaNs that a library call may pass. */
    double *splitters;
    int64_t *starts;
    unsigned long long *cursors;
    partitioning::Guess *guess;
};

Workspace carve_workspace(arena *arena, const task *task)
{
    if (pl_key_capacity(task) <= finishing::CAPACITY)
        return {};
    /* plan_for() rounds the number of buckets up to a power of `ways`. That never doubles it. */
    const int64_t buckets = 2 * (ceil_div(pl_key_capacity(task), task->knob[KNOB_BUCKET]) + 1);
    return {CARVE(arena, double, partitioning::room_for(pl_key_capacity(task))),
            CARVE(arena, double, buckets), CARVE(arena, int64_t, buckets + 1),
            CARVE(arena, unsigned long long, buckets), CARVE(arena, partitioning::Guess, 1)};
}

void queue_scatter(const task *task, const partitioning::Level &level)
{
    using namespace partitioning;
    const int shared_bytes =
        min64(sizeof(SharedStorage), gpu_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin));
    cudaFuncSetAttribute(scatter_keys, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes);
    scatter_keys<<<ceil_div(level.count, level.span), THREADS, shared_bytes, task_stream(task)>>>(
        level);
}

void queue_level(const task *task, partitioning::Level level)
{
    using namespace partitioning;
    const cudaStream_t stream = task_stream(task);
    if (level.segments > 1)
        cudaMemsetAsync(level.cursors, 0, level.segments * level.ways * sizeof *level.cursors,
                        stream);
    count_keys<<<ceil_div(level.count, level.span), THREADS, 0, stream>>>(level);
    scan_counts<<<level.segments, THREADS, 0, stream>>>(level);
    level.from = level.copy ? level.copy : level.from;
    queue_scatter(task, level);
}

/* The first level without its count. The sorted sample is still in `to`. */
void queue_guessed_level(const task *task, partitioning::Level level, partitioning::Guess *guess,
                         int64_t samples)
{
    using namespace partitioning;
    const cudaStream_t stream = task_stream(task);
    level.room = room_for(level.count);
    guess_places<<<1, THREADS, 0, stream>>>(level, guess, level.to, samples);
    queue_scatter(task, level);
    judge_guess<<<1, THREADS, 0, stream>>>(level, guess);
    level.wanted = &guess->was_wrong;
    level.span *=
        ceil_div(level.count, 1024 * level.span); /* so that few blocks start for nothing */
    queue_scatter(task, level);
}

void queue_sort(const task *task, Workspace workspace, double *keys, int64_t count);

/* The sample and the buffer for sorting it both fit in workspace.copy, which is still unused. */
void queue_splitters(const task *task, Workspace workspace, Plan plan, const double *keys,
                     int64_t count)
{
    constexpr int THREADS = 256;
    const cudaStream_t stream = task_stream(task);
    double *sample = workspace.copy;
    take_sample<<<ceil_div(plan.samples(), THREADS), THREADS, 0, stream>>>(sample, plan.samples(),
                                                                           keys, count);
    workspace.copy += plan.samples();
    queue_sort(task, workspace, sample, plan.samples());
    choose_splitters<<<ceil_div(plan.buckets, THREADS), THREADS, 0, stream>>>(
        workspace.splitters, plan.buckets, sample, plan.oversampling, workspace.cursors);
}

/* The last level must write to `keys`. A bucket of equal keys is then already in its final place,
 * and finish.cuh can skip it. So an odd number of levels begins with a copy. */
void queue_partitions(const task *task, Workspace workspace, Plan plan, double *keys, int64_t count)
{
    double *buffer[] = {keys, workspace.copy};
    /* A block loads its splitters once for several tiles, if that leaves enough blocks. */
    const int64_t tiles = ceil_div(count, partitioning::TILE);
    const int64_t span = partitioning::TILE * max64(1, min64(4, tiles / 2048));
    const bool guesses = plan.levels % 2 == 0;
    for (int done = 0, segments = 1; done < plan.levels; done++, segments *= plan.ways) {
        const int left = plan.levels - done;
        partitioning::Level level = {done ? buffer[left % 2] : keys,
                                     buffer[1 - left % 2],
                                     count,
                                     span,
                                     plan.ways,
                                     segments,
                                     plan.buckets / segments,
                                     workspace.splitters,
                                     workspace.starts,
                                     workspace.cursors,
                                     count};
        level.copy = done == 0 && !guesses ? workspace.copy : nullptr;
        level.gaps = done == 1 && guesses ? workspace.guess->gaps : nullptr;
        if (done == 0 && guesses)
            queue_guessed_level(task, level, workspace.guess, plan.samples());
        else
            queue_level(task, level);
    }
}

void queue_sort(const task *task, Workspace workspace, double *keys, int64_t count)
{
    const Plan plan = plan_for(task, count);
    if (plan.levels) {
        queue_splitters(task, workspace, plan, keys, count);
        queue_partitions(task, workspace, plan, keys, count);
    }
    constexpr int FEW = 1024;
    const auto finish =
        plan.buckets <= FEW ? finishing::sort_buckets<true> : finishing::sort_buckets<false>;
    finish<<<max64(1, plan.buckets - 1), finishing::THREADS, 0, task_stream(task)>>>(
        {keys, workspace.copy, count, workspace.splitters,
         plan.levels ? workspace.starts : nullptr});
}

void run(task *task)
{
    arena arena = {task->scratch};
    queue_sort(task, carve_workspace(&arena, task), keys_of(task), key_count(task));
}

size_t scratch(const task *task)
{
    arena arena = {.measuring = true};
    carve_workspace(&arena, task);
    return arena.used;
}

} // namespace

VARIANT(cuda, sort, tuned) = {
    .name = "tuned",
    .idea = "sample sort: two multiway partitions, then each bucket in shared memory",
    .run = run,
    .exact = true,
    .knobs = {{"bucket", finishing::CAPACITY * 21 / 32, 64, 1 << 20,
               "keys in a bucket, on average"},
              {"ways", MOST_WAYS, 16, MOST_WAYS, "most in a partition"},
              {"samples", 32, 1, 256, "for each bucket"}},
    .scratch = scratch,
};
