/* Where a job's data comes from, and where its result goes. */
#include <errno.h>
#include <string.h>

#include "driver/job.h"
#include "driver/status.h"
#include "driver/team.h"
#include "io/draft.h"

static bool rounded[MAX_INPUTS], warned[MAX_INPUTS];

static void generate(const struct job *job, int index, const struct array *array, struct box box)
{
    const int64_t count = box_extent(box, X);
    FOR_ROWS (box, y, z) {
        void *cells = array_at(array, box.lo[X], y, z);
        if (index < job->problem->inputs)
            job->init->make(job, index, (const int64_t[AXES]){box.lo[X], y, z}, count, cells);
        else
            memset(cells, 0, count * array->element);
    }
}

int job_load(const struct job *job, int index, const struct array *array, struct box box)
{
    const struct npy_file *file =
        job->files && index < job->problem->inputs ? &job->files[index] : NULL;
    /* A transposed file gives few cells of a chunk per read, so take larger chunks of it. */
    const int64_t cells = file && npy_transposed(file, array) ? 64 * CHUNK_CELLS : CHUNK_CELLS;
    int64_t shape[AXES];
    box_chunk_shape(box, cells, shape);
    const int64_t chunks = box_tiles(box, shape);

    int error = 0;
    bool inexact = false;
    /* A static schedule, so that each thread first touches the part it is likely to work on. */
#pragma omp parallel for schedule(static) num_threads(job->helpers) if (chunks > 1)                \
    reduction(max                                                                                  \
              : error) reduction(||                                                                \
                                 : inexact)
    for (int64_t i = 0; i < chunks; i++) {
        const struct box chunk = box_tile(box, shape, i);
        if (!file)
            generate(job, index, array, chunk);
        else if (error <= 0) /* a thread's copy starts as INT_MIN */
            error = npy_read(file, array, chunk, &inexact);
    }
    if (!file)
        return DONE;
    rounded[index] |= inexact;
    if (error > 0)
        return fail(FAILED, "cannot read %s: %s", file->path,
                    error == ENODATA ? "it was truncated during the run" : strerror(error));
    return DONE;
}

void job_warn_of_rounding(const struct job *job)
{
    for (int i = 0; job->files && i < job->problem->inputs; i++)
        if (!warned[i] && team_max(rounded[i]) > 0) {
            warning("%s: precision is lost in converting its numbers to float%d",
                    job->files[i].path, 8 * (int)job->task.array[i].element);
            warned[i] = true;
        }
}

static int agree_on_write(const char *path, const char *fault)
{
    return agree(fault ? fail(FAILED, "cannot write %s: %s", path, fault) : DONE);
}

int job_save(const struct job *job, const char *path)
{
    const struct array result = array_on_host(job->task.array[job->problem->result]);
    char header[NPY_WRITTEN_HEADER];
    npy_format_header(&result, header);

    struct draft draft = {.fd = -1};
    int error = 0;
    if (team.rank == 0 && !(error = draft_open(&draft, path)))
        error = write_all(draft.fd, header, sizeof header);
    int status = agree_on_write(path, error ? strerror(error) : NULL);
    if (status == DONE)
        status = agree_on_write(path, team.operations->write(&draft, sizeof header, &result));
    if (status == DONE) {
        error = team.rank == 0 ? draft_commit(&draft) : 0;
        status = agree_on_write(path, error ? strerror(error) : NULL);
    }
    draft_discard(&draft);
    return status;
}
