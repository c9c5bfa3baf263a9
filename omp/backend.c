/* The OpenMP backend: one process, main memory, and the wall clock. */
#include "driver/backend.h"

#include "core/threads.h"
#include "driver/machine.h"
#include "driver/status.h"
#include "driver/team.h"

static int run(const struct variant *variant, struct task *task, struct timing *timing)
{
    /* A plain `omp parallel` now gets --threads, and finds them already started. */
    omp_set_num_threads(task->threads);
#pragma omp parallel
    {
#pragma omp barrier
    }

    const double start = wall_seconds();
    variant->run(task);
    timing->run += wall_seconds() - start;
    return DONE;
}

const struct backend backend = {
    .name = "omp",
    .program = "parlab",
    .summary = "the course's problems on one machine's cores, timed and checked",
    .examples = "  parlab diffusion --input field.npy --steps 1000 --output out.npy\n"
                "  parlab diffusion --variant all --size 4096 --init random\n"
                "  parlab diffusion --variant student --threads 1,2,4 --record runs.jsonl\n"
                "  parlab check diffusion --variant student\n"
                "  parlab bandwidth --size 1M,1G --threads 1,4\n",
    .team = &single_process,
    .run = run,
};
