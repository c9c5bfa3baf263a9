/* Sample sort in three passes.
 *
 * What changed: a radix sort spends a pass on every byte of the key, but n keys need only log2 n
 * bits to tell them apart. Splitters from a sample choose bits that do: however skewed the input,
 * they cut it into buckets of nearly equal size. Two partitions of a few hundred ways each make the
 * buckets small enough for shared memory, where the third pass finishes them.
 *
 *     2^28 keys  ->  256 segments  ->  65,536 buckets of about 4,096  ->  sorted
 *                partition.cuh     partition.cuh                      finish.cuh
 *
 * The sample is sorted by the same code. A frequent value gets a bucket to itself, which needs no
 * sorting. Nothing is read back to the host, so the launches all queue up at once.
 * What limits it: shared memory, where searching, counting and reordering all meet bank conflicts. */
#include "core/memory.h"
#include "finish.cuh"
#include "partition.cuh"
#include "problems/sort/quicksort.h"

namespace
{

enum { KNOB_BUCKET, KNOB_WAYS, KNOB_SAMPLES, KNOB_SPAN };
constexpr int THREADS = 256;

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
    /* Bucket b has the keys from floors[b] up to, but not including, floors[b + 1]. No key reaches a
     * floor that is NaN. The last bucket's is: it is kept for the NaNs that a library call may have. */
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

__global__ void take_sample(double *sample, int64_t samples, const double *keys, int64_t count)
{
    const int64_t i = blockIdx.x * (int64_t)THREADS + threadIdx.x;
    if (i < samples)
        sample[i] = keys[sample_place(count, samples, i)];
}

/* A cut that falls in a run of equal samples moves to the run's nearer end. A run with two cuts or
 * more so gets one at each end, and is a bucket of its own. */
__global__ void choose_floors(Room room, int buckets, int each, int64_t count)
{
    const int64_t b = blockIdx.x * (int64_t)THREADS + threadIdx.x;
    if (b == 0) {
        room.floors[0] = -INFINITY, room.floors[buckets - 1] = NAN;
        room.starts[0] = 0, room.starts[buckets] = count;
    } else if (b < buckets - 1) {
        const double *cut = room.copy + b * each, key = *cut;
        int before = 0, after = 1;
        while (before < each - (b == 1) && cut[-before - 1] == key)
            before++;
        while (after < each && cut[after] == key)
            after++;
        room.floors[b] = before < after ? key : key == INFINITY ? NAN : nextafter(key, (double)INFINITY);
    }
}

void queue_level(const task *task, const partitioning::Level &level)
{
    using namespace partitioning;
    const cudaStream_t stream = task_stream(task);
    const int64_t blocks = ceil_div(level.count, level.span);
    cudaMemsetAsync(level.cursors, 0, level.segments * level.ways * sizeof *level.cursors, stream);
    count_ways<<<blocks, partitioning::THREADS, 0, stream>>>(level);
    place_ways<<<level.segments, MOST_WAYS, 0, stream>>>(level);
    move_keys<<<blocks, partitioning::THREADS, sizeof(Shelf), stream>>>(level);
}

void queue_sort(const task *task, Room room, double *keys, int64_t count);

/* The sample and its own scratch fit in the copy, which is not yet in use. */
void queue_splitters(const task *task, Room room, Plan plan, const double *keys, int64_t count)
{
    const cudaStream_t stream = task_stream(task);
    const int each = min64(task->knob[KNOB_SAMPLES], count / 2 / plan.buckets);
    const int64_t samples = (plan.buckets - 1) * (int64_t)each;
    take_sample<<<ceil_div(samples, THREADS), THREADS, 0, stream>>>(room.copy, samples, keys, count);
    queue_sort(task, {room.copy + samples, room.floors, room.starts, room.cursors}, room.copy, samples);
    choose_floors<<<ceil_div(plan.buckets, THREADS), THREADS, 0, stream>>>(room, plan.buckets, each, count);
}

/* The last level must write to `keys`, since buckets of one value are then left as they are. */
void queue_partitions(const task *task, Room room, Plan plan, double *keys, int64_t count)
{
    double *buffer[] = {keys, room.copy};
    if (plan.levels % 2)
        cudaMemcpyAsync(room.copy, keys, count * sizeof *keys, cudaMemcpyDefault, task_stream(task));
    const int64_t tiles = ceil_div(count, partitioning::TILE);
    const int64_t span = partitioning::TILE * max64(1, min64(task->knob[KNOB_SPAN], tiles / 2048));
    for (int left = plan.levels, segments = 1; left > 0; left--, segments *= plan.ways)
        queue_level(task, {buffer[left % 2], buffer[1 - left % 2], count, span, plan.ways,
                           segments, plan.buckets / segments, room.floors, room.starts, room.cursors});
}

void queue_sort(const task *task, Room room, double *keys, int64_t count)
{
    const Plan plan = plan_for(task, count);
    if (plan.levels) {
        queue_splitters(task, room, plan, keys, count);
        queue_partitions(task, room, plan, keys, count);
    }
    finishing::sort_buckets<<<max64(1, plan.buckets - 1), finishing::THREADS, sizeof(finishing::Shelf), task_stream(task)>>>(
        {keys, room.copy, count, room.floors, plan.levels ? room.starts : nullptr});
}

void run(task *task)
{
    cudaFuncSetAttribute(partitioning::move_keys, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(partitioning::Shelf));
    cudaFuncSetAttribute(finishing::sort_buckets, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(finishing::Shelf));
    arena arena = {task->scratch};
    queue_sort(task, room_in(&arena, task), keys_of(task), key_count(task));
}

size_t scratch(const task *task)
{
    arena arena = {};
    room_in(&arena, task);
    return arena.used;
}

} // namespace

VARIANT(cuda, sort, tuned) = {
    .name = "tuned",
    .idea = "sample sort: two wide partitions, and a finish in shared memory",
    .run = run,
    .exact = true,
    .knobs = {{"bucket", finishing::ROOM * 17 / 32, 64, 1 << 20, "keys in a bucket, on average"},
              {"ways", partitioning::MOST_WAYS, 16, partitioning::MOST_WAYS, "most in a partition"},
              {"samples", 32, 1, 256, "for each bucket"},
              {"span", 8, 1, 256, "tiles"}},
    .scratch = scratch,
};
