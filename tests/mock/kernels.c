/* Stand-ins for the kernels that parlab-mpi-cuda takes from cuda/. They keep the real ones'
 * contracts, and promise no more: fixed cells are not written, and a tuned rung's result may end up
 * in either grid. */
#include "cuda/algorithms/one_gpu.h"
#include "gpu.h"
#include "library/copies.h"
#include "problems/diffusion/diffusion.h"
#include "problems/jacobi/jacobi.h"
#include "problems/stencil/change.h"
#include "problems/stencil/on_gpu.h"

struct pass {
    struct array grid[2];
    int steps;
    float weight;
};

static struct array reached(struct array array)
{
    array.data = mock_reach(array.data, array_bytes(&array));
    return array;
}

static void take_pass(void *arguments)
{
    const struct pass *pass = arguments;
    const struct array out = reached(pass->grid[NEXT]);
    const struct box box = box_meet(interior_of(&out), out.own);
    const int64_t row = array_stride(&out, Y), plane = array_stride(&out, Z);
    struct array in = reached(pass->grid[NOW]);
    in.data = memcpy(malloc(array_bytes(&in) + 1), in.data, array_bytes(&in));
    for (int step = 0; step < pass->steps; step++) {
        FOR_ROWS (box, y, z) {
            const float *now = array_at(&in, 0, y, z);
            float *next = array_at(&out, 0, y, z);
            for (int64_t x = box.lo[X]; x < box.hi[X]; x++)
                next[x] =
                    in.dims > Z ? relax(&now[x], row, plane, pass->weight) : diffuse(&now[x], row);
        }
        pl_array_copy(&in, &out, box, 1);
    }
    free(in.data);
}

static void queue_passes(struct task *task, int64_t deepest)
{
    for (int64_t left = task->steps; left > 0;) {
        const struct pass pass = {
            {task->array[NOW], task->array[NEXT]}, (int)min64(left, deepest), weight_of(task)};
        mock_launch(task->stream, take_pass, &pass, sizeof pass);
        swap_grids(task, pass.steps);
        left -= pass.steps;
    }
}

static void step_by_step(struct task *task)
{
    queue_passes(task, 1);
}

/* Ranks whose slabs differ take different numbers of passes. */
static void in_passes(struct task *task)
{
    queue_passes(task, 1 + task->size[task->array[NOW].dims - 1] % 4);
}

static void take_product(void *arguments)
{
    struct product p = *(struct product *)arguments;
    p.a = mock_reach(p.a, (p.lda * (p.k - 1) + p.m) * sizeof *p.a);
    p.b = mock_reach(p.b, (p.ldb * (p.n - 1) + p.k) * sizeof *p.b);
    p.c = mock_reach(p.c, (p.ldc * (p.n - 1) + p.m) * sizeof *p.c);
    multiply(p);
}

static void launch_product(struct task *task)
{
    const struct product p = product_of(task);
    mock_launch(task->stream, take_product, &p, sizeof p);
}

VARIANT(cuda, diffusion, naive) = {.run = step_by_step};
VARIANT(cuda, diffusion, tuned) = {.run = in_passes};
VARIANT(cuda, jacobi, streaming) = {.run = step_by_step};
VARIANT(cuda, jacobi, tuned) = {.run = in_passes};
VARIANT(cuda, matmul, naive) = {.run = launch_product};
VARIANT(cuda, matmul, tuned) = {.run = launch_product};

struct box_copy {
    struct array to, from;
    struct box box;
};

static void copy_box(void *arguments)
{
    const struct box_copy *copy = arguments;
    const struct array to = reached(copy->to), from = reached(copy->from);
    pl_array_copy(&to, &from, copy->box, 1);
}

void pl_queue_box_copy(const struct task *task, const struct array *to, const struct array *from,
                       struct box box)
{
    mock_launch(task->stream, copy_box, &(struct box_copy){*to, *from, box},
                sizeof(struct box_copy));
}

const char *pl_largest_change_on_gpu(const struct array grid[2], float *largest)
{
    cudaStreamSynchronize(NULL);
    const struct array both[2] = {reached(grid[NOW]), reached(grid[NEXT])};
    *largest = pl_largest_change(both, 1);
    return NULL;
}

const char *pl_step_on_gpu(const struct plain_steps *work, float *now, float *before)
{
    const struct array grid = array_whole(FLOAT32, work->dims, work->shape);
    const struct box box = box_meet(interior_of(&grid), grid.own);
    for (int64_t step = 0; step < work->steps; step++) {
        memcpy(before, now, array_bytes(&grid));
        FOR_ROWS (box, y, z)
            for (int64_t x = box.lo[X]; x < box.hi[X]; x++) {
                const int64_t i = pl_cell_index(work->shape, x, y, z);
                float sum = before[i + work->offset[0]];
                for (int term = 1; term < work->terms; term++)
                    sum += before[i + work->offset[term]];
                now[i] = work->weight * sum;
            }
    }
    return NULL;
}

double pl_free_gpu_bytes(void)
{
    size_t available, total;
    return cudaMemGetInfo(&available, &total) ? 0 : (double)available;
}
