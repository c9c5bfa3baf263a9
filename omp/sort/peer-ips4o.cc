/* IPS4o, the in-place parallel super scalar sample sort. Its headers carry no version. */
#include <functional>
#include <ips4o.hpp>

#include "problems/sort/sort.h"

static void run(task *task)
{
    double *keys = keys_of(task);
    ips4o::parallel::sort(keys, keys + key_count(task), std::less<>(), task->threads);
}

VARIANT(omp, sort, peer_ips4o) = {
    .name = "peer-ips4o",
    .idea = "IPS4o, an in-place parallel sample sort",
    .run = run,
    .exact = true,
    .threaded = true,
};
