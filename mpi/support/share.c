/* Dividing a grid among ranks. It is pure arithmetic, so every rank reaches the same answer. */
#include <math.h>

#include "core/memory.h"
#include "problems/stencil.h"
#include "ranks.h"

/* How far apart the numbers of neighbouring ranks are along an axis. */
static int rank_stride(const struct task *task, int axis)
{
    return axis == X ? 1 : axis == Y ? task->cuts[X] : task->cuts[X] * task->cuts[Y];
}

static int position(const struct task *task, int axis)
{
    return task->rank / rank_stride(task, axis) % task->cuts[axis];
}

int pl_neighbour(const struct task *task, int axis, int direction)
{
    const int next = position(task, axis) + direction;
    if (next < 0 || next >= task->cuts[axis])
        return MPI_PROC_NULL;
    return task->rank + direction * rank_stride(task, axis);
}

/* Chooses the grid of ranks that cuts through the fewest cells, with those of a cut across
 * the rows counted `x_cost` times. Returns false if no grid of exactly task->ranks fits. */
static bool choose_cuts(struct task *task, int first_axis, double x_cost)
{
    const int64_t *size = task->size;
    const int64_t most_x = first_axis > X ? 1 : min64(task->ranks, size[X]);
    const int64_t most_y = first_axis > Y ? 1 : size[Y];
    double least = INFINITY;
    for (int x = 1; x <= most_x; x++)
        for (int y = 1; task->ranks % x == 0 && y <= most_y && y <= task->ranks / x; y++) {
            const int z = task->ranks / x / y;
            if (x * y * z != task->ranks || z > size[Z])
                continue;
            const double cut = x_cost * (x - 1) / (double)size[X] + (y - 1) / (double)size[Y] +
                               (z - 1) / (double)size[Z]; /* as a fraction of all cells */
            if (cut < least * (1 - 1e-9)) {
                least = cut;
                task->cuts[X] = x;
                task->cuts[Y] = y;
                task->cuts[Z] = z;
            }
        }
    return least < INFINITY;
}

void pl_hold_share(struct task *task, struct box own, int first_axis)
{
    /* A halo of one is held even beyond the grid, so that simple variants need no special case. A
     * deeper one is not, which keeps whole rows aligned and contiguous. */
    const int beyond = task->halo == 1;
    struct box held = own;
    for (int axis = first_axis; box_volume(own) && axis < task->array[NOW].dims; axis++) {
        held.lo[axis] = max64(own.lo[axis] - task->halo, -beyond);
        held.hi[axis] = min64(own.hi[axis] + task->halo, task->size[axis] + beyond);
    }
    for (int i = NOW; i <= NEXT; i++) {
        task->array[i].own = own;
        task->array[i].held = held;
    }
}

/* With more ranks, shares shrink, and a deep halo would become most of their memory and work. So a
 * halo may have no more cells than its share. A small share mostly waits for messages, and extra
 * cells cost it little, so a halo of up to CHEAP_CELLS is always allowed. */
int pl_affordable_halo(const struct task *task, int halo)
{
    enum { CHEAP_CELLS = 1 << 15 };
    for (; halo > 1; halo--) {
        double own = 1, held = 1;
        for (int axis = 0; axis < AXES; axis++) {
            const int64_t extent = ceil_div(task->size[axis], task->cuts[axis]);
            own *= (double)extent;
            held *= (double)(extent + min64(2, task->cuts[axis] - 1) * halo);
        }
        if (held - own <= fmax(own, CHEAP_CELLS))
            break;
    }
    return halo;
}

static void share(struct task *task, int first_axis, int64_t halo, double x_cost)
{
    while (!choose_cuts(task, first_axis, x_cost))
        task->ranks--;
    struct box own = box_whole(task->size);
    for (int axis = 0; axis < AXES; axis++) {
        own = box_cut(own, axis, task->cuts[axis], position(task, axis));
        if (task->cuts[axis] > 1) /* a halo comes from the nearest rank only */
            halo = min64(halo, task->size[axis] / task->cuts[axis]);
    }
    task->halo = pl_affordable_halo(task, (int)halo);
    pl_hold_share(task, task->rank < task->ranks ? own : (struct box){0}, first_axis);
}

void pl_share_slabs(struct task *task)
{
    pl_share_deep_slabs(task, 1);
}

void pl_share_deep_slabs(struct task *task, int64_t halo)
{
    share(task, task->array[NOW].dims - 1, max64(1, min64(halo, task->steps)), 1);
}

void pl_share_blocks(struct task *task)
{
    share(task, X, 1, 1);
}

void pl_share_deep(struct task *task, int64_t halo)
{
    halo = max64(1, min64(halo, task->steps));
    /* Gathering a piece of a row costs a whole cache line, however thin the halo. Passing it on,
     * the other half of the work, costs only its bytes. */
    const double gathering = fmax(1, CACHE_LINE / (double)(halo * sizeof(float)));
    share(task, X, halo, (gathering + 1) / 2);
}

static void share_keys(struct task *task, int64_t each)
{
    const int64_t n = task->size[X];
    struct array *keys = &task->array[0];
    keys->own.lo[X] = min64(n, each * task->rank);
    keys->own.hi[X] = min64(n, each * (task->rank + 1));
    keys->held = keys->own;
}

void pl_share_keys(struct task *task)
{
    share_keys(task, ceil_div(task->size[X], task->ranks));
}

int64_t pl_power_of_two_share(const struct task *task)
{
    int64_t each = 1;
    while (each < ceil_div(task->size[X], task->ranks))
        each *= 2;
    return each;
}

void pl_share_power_of_two(struct task *task)
{
    share_keys(task, pl_power_of_two_share(task));
}
