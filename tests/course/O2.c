/* A learner's right answer to O2. */
#include "problems/sort/quicksort.h"

static void sort(double *keys, int64_t count)
{
    if (count < 2)
        return;
    const int64_t cut = partition(keys, count);
    if (count < 5000) {
        sort(keys, cut);
    } else {
#pragma omp task
        sort(keys, cut);
    }
    sort(keys + cut, count - cut);
}

static void run(struct task *task)
{
#pragma omp parallel
#pragma omp single
    sort(keys_of(task), key_count(task));
}

VARIANT(omp, sort, student) = {
    .name = "student",
    .idea = "your own: edit omp/sort/student.c",
    .run = run,
    .threaded = true,
};
