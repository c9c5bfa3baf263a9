/* CUB's radix sort, in its fastest form: between two buffers, with no copy of the input kept. */
#include <cub/device/device_radix_sort.cuh>

#include "core/memory.h"
#include "launch.cuh"
#include "problems/sort/sort.h"

static size_t sort_in(arena arena, const task *task, int64_t count)
{
    cub::DoubleBuffer<double> keys(keys_of(task), CARVE(&arena, double, pl_key_capacity(task)));
    size_t bytes = 0;
    cub::DeviceRadixSort::SortKeys(nullptr, bytes, keys, (int)count);
    void *temporary = carve(&arena, bytes);
    if (temporary)
        cub::DeviceRadixSort::SortKeys(temporary, bytes, keys, (int)count, 0, 64,
                                       task_stream(task));
    if (keys.Current() != keys_of(task))
        cudaMemcpyAsync(keys_of(task), keys.Current(), count * sizeof(double), cudaMemcpyDefault,
                        task_stream(task));
    return arena.used;
}

static void run(task *task)
{
    sort_in({task->scratch}, task, key_count(task));
}

static size_t scratch(const task *task)
{
    return sort_in({.measuring = true}, task, pl_key_capacity(task));
}

static const char *refuse(const task *task)
{
    return pl_key_capacity(task) > INT32_MAX ? "it is called with 32-bit counts, which are faster"
                                             : nullptr;
}

static const char *version()
{
    static char text[32];
    snprintf(text, sizeof text, "%d.%d.%d", CUB_MAJOR_VERSION, CUB_MINOR_VERSION,
             CUB_SUBMINOR_VERSION);
    return text;
}

VARIANT(cuda, sort, peer_cub) = {
    .name = "peer-cub",
    .idea = "CUB's radix sort",
    .run = run,
    .exact = true,
    .scratch = scratch,
    .refuse = refuse,
    .version = version,
};
