/* Sample sort in three passes.
 *
 * What changed: a radix sort spends a pass on every byte of the key, but n keys need only log2 n
 * bits to tell them apart. Splitters from a sample choose bits that do: however skewed the input,
 * they cut it into buckets of nearly equal size. Two partitions of a few hundred ways each make the
 * buckets small enough for shared memory, where the third pass finishes them.
 *
 *     2^28 keys  ->  317 segments  ->  100,489 buckets of about 2,700  ->  sorted
 *           partition.cuh     partition.cuh                      finish.cuh
 *
 * The sample is sorted by the same code. A frequent value gets a bucket to itself, which needs no
 * sorting. Nothing is read back to the host, so the launches all queue up at once.
 * What limits it: memory. Each partition reads the keys once to count them, and then writes them in
 * runs of about 100 bytes, which take half as long again as one long run would. */
#include "core/memory.h"
#include "finish.cuh"
#include "partition.cuh"
#include "sample.cuh"

namespace
{

enum { KNOB_BUCKET, KNOB_WAYS, KNOB_SAMPLES };

struct Plan {
    int levels, ways, buckets;
};

Plan plan_for(const task *task, int64_t count)
{
    if (count <= finishing::ROOM)
        return {0, 1, 1};
    const int64_t wanted = ceil_div(count, task->knob[KNOB_BUCKET]) + 1;
    for (int levels = 1;; levels++)
        for (int ways = 2; ways <= task->knob[KNOB_WAYS]; ways++) {
            int64_t buckets = 1;
            for (int level = 0; level < levels; level++)
                buckets *= ways;
            if (buckets >= wanted)
                return {levels, ways, (int)buckets};
        }
}

struct Room {
    double *copy;
    /* Bucket b has the keys from floors[b] up to, but not including, floors[b + 1]. No key reaches
     * a floor that is NaN. The last bucket's is: it is kept for the NaNs that a library call may
     * have. */
    double *floors;
    int64_t *starts;
    unsigned long long *cursors;
};

Room room_in(arena *arena, const task *task)
{
    /* Rounding up to a power of `ways` never doubles them. */
    const int64_t buckets = 2 * (ceil_div(key_room(task), task->knob[KNOB_BUCKET]) + 1);
    return {CARVE(arena, double, key_room(task)), CARVE(arena, double, buckets),
            CARVE(arena, int64_t, buckets + 1), CARVE(arena, unsigned long long, buckets)};
}

void queue_level(const task *task, const partitioning::Level &level)
{
    using namespace partitioning;
    const cudaStream_t stream = task_stream(task);
    const int64_t blocks = ceil_div(level.count, level.span);
    const int shared = min64(sizeof(Shelf), gpu_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin));
    cudaMemsetAsync(level.cursors, 0, level.segments * level.ways * sizeof *level.cursors, stream);
    count_ways<<<blocks, THREADS, 0, stream>>>(level);
    place_ways<<<level.segments, THREADS, 0, stream>>>(level);
    cudaFuncSetAttribute(move_keys, cudaFuncAttributeMaxDynamicSharedMemorySize, shared);
    move_keys<<<blocks, THREADS, shared, stream>>>(level);
}

void queue_sort(const task *task, Room room, double *keys, int64_t count);

/* The sample and its own scratch fit in the copy, which is not yet in use. */
void queue_splitters(const task *task, Room room, Plan plan, const double *keys, int64_t count)
{
    constexpr int THREADS = 256;
    const cudaStream_t stream = task_stream(task);
    const int each = min64(task->knob[KNOB_SAMPLES], count / 2 / plan.buckets);
    const int64_t samples = (plan.buckets - 1) * (int64_t)each;
    take_sample<<<ceil_div(samples, THREADS), THREADS, 0, stream>>>(room.copy, samples, keys,
                                                                    count);
    queue_sort(task, {room.copy + samples, room.floors, room.starts, room.cursors}, room.copy,
               samples);
    choose_floors<<<ceil_div(plan.buckets, THREADS), THREADS, 0, stream>>>(
        room.floors, plan.buckets, room.copy, each);
}

/* The last level must write to `keys`, since buckets of one value are then left as they are. */
void queue_partitions(const task *task, Room room, Plan plan, double *keys, int64_t count)
{
    double *buffer[] = {keys, room.copy};
    if (plan.levels % 2)
        cudaMemcpyAsync(room.copy, keys, count * sizeof *keys, cudaMemcpyDefault,
                        task_stream(task));
    /* A block loads its splitters once for several tiles, if that leaves enough blocks. */
    const int64_t tiles = ceil_div(count, partitioning::TILE);
    const int64_t span = partitioning::TILE * max64(1, min64(4, tiles / 2048));
    for (int left = plan.levels, segments = 1; left > 0; left--, segments *= plan.ways)
        queue_level(task, {buffer[left % 2], buffer[1 - left % 2], count, span, plan.ways, segments,
                           plan.buckets / segments, room.floors, room.starts, room.cursors});
}

void queue_sort(const task *task, Room room, double *keys, int64_t count)
{
    const Plan plan = plan_for(task, count);
    if (plan.levels) {
        queue_splitters(task, room, plan, keys, count);
        queue_partitions(task, room, plan, keys, count);
    }
    finishing::
        sort_buckets<<<max64(1, plan.buckets - 1), finishing::THREADS, 0, task_stream(task)>>>(
            {keys, room.copy, count, room.floors, plan.levels ? room.starts : nullptr});
}

void run(task *task)
{
    arena arena = {task->scratch};
    queue_sort(task, room_in(&arena, task), keys_of(task), key_count(task));
}

size_t scratch(const task *task)
{
    arena arena = {.measuring = true};
    room_in(&arena, task);
    return arena.used;
}

} // namespace

VARIANT(cuda, sort, tuned) = {
    .name = "tuned",
    .idea = "sample sort: two wide partitions, and a finish in shared memory",
    .run = run,
    .exact = true,
    .knobs = {{"bucket", finishing::ROOM * 21 / 32, 64, 1 << 20, "keys in a bucket, on average"},
              {"ways", MOST_WAYS, 16, MOST_WAYS, "most in a partition"},
              {"samples", 32, 1, 256, "for each bucket"}},
    .scratch = scratch,
};
