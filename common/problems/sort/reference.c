/* The sequential sort. quicksort.h has the code, since the rungs use it too. */
#include "problems/sort/quicksort.h"

static void run(struct task *task)
{
    quicksort(keys_of(task), key_count(task));
}

VARIANT(seq, sort, reference) = {
    .name = "reference",
    .idea = "sequential quicksort that cannot go quadratic",
    .run = run,
    .exact = true,
};
