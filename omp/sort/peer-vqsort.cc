/* Highway's vector quicksort. It chooses its own instruction set. */
#include <hwy/contrib/sort/vqsort.h>
#include <hwy/highway.h>

#include "problems/sort/sort.h"

#define SPELL(major, minor, patch) SPELL_AS_IS(major, minor, patch)
#define SPELL_AS_IS(major, minor, patch) #major "." #minor "." #patch

static void run(task *task)
{
    static const hwy::Sorter sorter; /* the interface that every release has */
    sorter(keys_of(task), key_count(task), hwy::SortAscending());
}

static const char *version()
{
    return SPELL(HWY_MAJOR, HWY_MINOR, HWY_PATCH);
}

VARIANT(omp, sort, peer_vqsort) = {
    .name = "peer-vqsort",
    .idea = "Highway's vector quicksort, on one thread",
    .run = run,
    .exact = true,
    .version = version,
};
