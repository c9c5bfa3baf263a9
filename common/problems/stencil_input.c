/* The inputs that stencils share, and what makes an input acceptable. */
#include <math.h>
#include <string.h>

#include "driver/status.h"
#include "driver/team.h"
#include "problems/random.h"
#include "problems/stencil_problem.h"

void stencil_random(const struct job *job, int array, const int64_t at[AXES], int64_t count,
                    void *cells)
{
    const uint64_t key = random_key(job->seed, array);
    const int64_t first = cell_index(job->task.size, at[X], at[Y], at[Z]);
    for (int64_t i = 0; i < count; i++)
        ((float *)cells)[i] = random_float(key, first + i);
}

/* Half a period from one end of an axis to the other, and exactly zero at both. */
static double half_wave(int64_t i, int64_t n)
{
    return i == 0 || i == n - 1 ? 0 : sin(M_PI * (double)i / (double)(n - 1));
}

void stencil_sine(const struct job *job, int array, const int64_t at[AXES], int64_t count,
                  void *cells)
{
    (void)array;
    double across = 1;
    for (int axis = Y; axis < job->problem->dims; axis++)
        across *= half_wave(at[axis], job->task.size[axis]);
    for (int64_t i = 0; i < count; i++)
        ((float *)cells)[i] = (float)(across * half_wave(at[X] + i, job->task.size[X]));
}

/* Sizes grow with y, from zeros to the smallest normal numbers. Flushing to zero shows, and so does
 * adding a zero that is not in the formula. */
void stencil_tiny(const struct job *job, int array, const int64_t at[AXES], int64_t count,
                  void *cells)
{
    const uint64_t key = random_key(job->seed, array);
    const int64_t first = cell_index(job->task.size, at[X], at[Y], at[Z]);
    const uint32_t sign = 1u << 31, size = (1u << at[Y] % 25) - 1;
    for (int64_t i = 0; i < count; i++) {
        const uint32_t bits = random_bits(key, first + i) & (sign | size);
        memcpy((float *)cells + i, &bits, sizeof bits);
    }
}

int stencil_size_from_files(struct job *job)
{
    const struct npy_file *file = &job->files[NOW];
    const int dims = job->problem->dims;
    if (job_expect_dims(job, NOW, dims, dims == 2 ? "(ny, nx)" : "(nz, ny, nx)"))
        return BAD_INPUT;
    for (int axis = 0; axis < dims; axis++)
        job->task.size[axis] = file->header.shape[dims - 1 - axis];
    return DONE;
}

int stencil_inspect_input(struct job *job)
{
    const struct array grid = array_on_host(job->task.array[NOW]);
    const struct scan scan = scan_own_cells(&grid, job->helpers);
    const int64_t first_bad = (int64_t)team_min((double)scan.first_bad);
    job->magnitude = team_max(scan.magnitude);
    job->liveliest = job->check == CHECK_MODE_AUTO ? steepest_cell(&grid, job->helpers) : NO_CELL;
    if (first_bad == NO_CELL)
        return DONE;
    return fail(BAD_INPUT,
                "%s: the value at %s is NaN, infinite or too large for float32; %s needs finite "
                "input",
                job->files ? job->files[NOW].path : job->init->name,
                cell_label(&grid, first_bad).text, job->problem->name);
}

struct work stencil_work(const struct job *job, int flops_per_cell)
{
    const struct array *grid = &job->task.array[NOW];
    const double cells = (double)box_volume(interior_of(grid));
    const double updates = cells * (double)job->task.steps;
    /* With enough steps per pass, one read and one write of the grid would do. */
    const double moved = (double)box_volume(box_whole(grid->shape)) + cells;
    return (struct work){updates / 1e9, updates * flops_per_cell,
                         updates > 0 ? moved * sizeof(float) : 0};
}
