/* A job's size, from --size or from its input files. */
#include "driver/job.h"
#include "driver/status.h"

static struct label files_label(const struct job *job)
{
    struct label all = {""};
    for (int i = 0; i < job->problem->inputs; i++)
        label_append(&all, " and ",
                     label("%s, of shape %s", job->files[i].path,
                           npy_shape_label(&job->files[i].header).text)
                         .text);
    return all;
}

int job_set_size(struct job *job, const struct value *value)
{
    const struct problem *problem = job->problem;
    const struct shape *shape = &value->shape;
    if (shape->dims != 1 && shape->dims != problem->dims)
        return fail(BAD_INPUT, "--size '%s': %s takes N or %s", value->text, problem->name,
                    problem->size_form);
    for (int axis = 0; axis < problem->dims; axis++) {
        const int64_t side = shape->size[shape->dims == 1 ? 0 : axis];
        if (job->files && side != job->task.size[axis])
            return fail(BAD_INPUT, "--size %s disagrees with %s: that is --size %s", value->text,
                        files_label(job).text, size_label(job->task.size, problem->dims).text);
        if (side == 0 && !problem->may_be_empty)
            return fail(BAD_INPUT, "--size '%s': a size is at least 1", value->text);
        job->task.size[axis] = side;
    }
    return DONE;
}

int job_use_files(struct job *job, const struct npy_file *files)
{
    job->init = NULL;
    job->files = files;
    for (int i = 0; i < job->problem->inputs; i++)
        if (!files[i].header.data_bytes && !job->problem->may_be_empty)
            return fail(BAD_INPUT, "%s is an empty array, of shape %s", files[i].path,
                        npy_shape_label(&files[i].header).text);
    return job->problem->size_from_files(job);
}

int job_expect_dims(const struct job *job, int index, int dims, const char *form)
{
    const struct npy_file *file = &job->files[index];
    if (file->header.dims == dims)
        return DONE;
    return fail(BAD_INPUT, "%s has shape %s, but %s needs a %d-D array %s", file->path,
                npy_shape_label(&file->header).text, job->problem->name, dims, form);
}
