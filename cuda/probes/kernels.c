/* Finds kernels by capturing each variant's launches into a graph, which runs nothing. So there is
 * no list to keep up, and a learner's kernels are found too. */
#include "probes/kernels.h"

#include <cuda_runtime_api.h>
#include <stdlib.h>
#include <string.h>

#include "driver/job.h"
#include "driver/status.h"

static const double MOST_BYTES = 0x1p31;

/* The C++ runtime's demangler. */
char *demangle(const char *name, char *buffer, size_t *length,
               int *status) __asm__("__cxa_demangle");

/* Without its return type, namespaces and parameters. */
static struct label short_name(const void *function, int number)
{
    const char *mangled = NULL;
#if CUDART_VERSION >= 12030
    cudaFuncGetName(&mangled, function);
#endif
    (void)function;
    char *full = mangled ? demangle(mangled, NULL, NULL, NULL) : NULL;
    if (!full)
        return mangled ? label("%s", mangled) : label("kernel %d", number);
    const char *start = full, *end = full;
    for (int depth = 0; *end && (depth || *end != '(' || end == start); end++) {
        depth += (*end == '<') - (*end == '>');
        if (!depth && (*end == ' ' || *end == ':'))
            start = end + 1;
    }
    const struct label name = label("%.*s", (int)(end - start), start);
    free(full);
    return name;
}

static void note(struct survey *survey, const struct entry *entry,
                 const struct cudaKernelNodeParams *launch)
{
    for (int i = 0; i < survey->count; i++)
        if (survey->kernels[i].entry == entry && survey->kernels[i].function == launch->func &&
            !survey->kernels[i].dynamic_shared == !launch->sharedMemBytes)
            return;
    const dim3 block = launch->blockDim;
    if (survey->count < MOST_KERNELS) {
        survey->kernels[survey->count] =
            (struct launched){entry, launch->func, short_name(launch->func, survey->count),
                              (int)(block.x * block.y * block.z), launch->sharedMemBytes};
        survey->count++;
    }
}

static bool capture(struct survey *survey, const struct entry *entry, struct task task,
                    cudaStream_t stream)
{
    cudaGraph_t graph = NULL;
    size_t count = 0;
    task.context = stream;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed);
    entry->variant->run(&task);
    if (!cudaStreamEndCapture(stream, &graph))
        cudaGraphGetNodes(graph, NULL, &count);
    cudaGraphNode_t *nodes = calloc(count + 1, sizeof(cudaGraphNode_t));
    const bool captured =
        !cudaGetLastError() && nodes && (!count || !cudaGraphGetNodes(graph, nodes, &count));
    for (size_t i = 0; captured && i < count; i++) {
        enum cudaGraphNodeType type;
        struct cudaKernelNodeParams launch;
        if (!cudaGraphNodeGetType(nodes[i], &type) && type == cudaGraphNodeTypeKernel &&
            !cudaGraphKernelNodeGetParams(nodes[i], &launch))
            note(survey, entry, &launch);
    }
    free(nodes);
    if (graph)
        cudaGraphDestroy(graph);
    return captured;
}

/* Returns false if the variant's launches cannot be captured. A size that it refuses, or that does
 * not fit, is passed over. */
static bool try_size(struct survey *survey, const struct entry *entry, struct job job,
                     cudaStream_t stream)
{
    bool captured = true;
    if (job_lay_out(&job) == DONE && !job_refusal(&job) && job_bytes(&job) <= MOST_BYTES &&
        job_allocate(&job) == DONE)
        captured = capture(survey, entry, job.task, stream);
    job_release(&job, false);
    cudaGetLastError();
    return captured;
}

/* The default size, a larger one, odd neighbours of both, and the awkward shapes. */
static bool try_sizes(struct survey *survey, const struct options *options,
                      const struct entry *entry, cudaStream_t stream)
{
    struct job job = job_for(options, entry);
    bool captured = true;
    for (int i = 0; i < 4 && captured; i++) {
        for (int axis = 0; axis < entry->problem->dims; axis++)
            job.task.size[axis] = entry->problem->size[axis] * (i < 2 ? 1 : 4) - i % 2;
        captured = try_size(survey, entry, job, stream);
    }
    for (const struct trial *trial = entry->problem->awkward; trial->init && captured; trial++) {
        memcpy(job.task.size, trial->size, sizeof trial->size);
        job.task.steps = trial->steps;
        captured = try_size(survey, entry, job, stream);
    }
    return captured;
}

/* A knob that is 0 or 1 may choose another kernel. That mode need not be one that can be captured.
 */
static void try_switches(struct survey *survey, const struct options *options,
                         const struct entry *entry, cudaStream_t stream)
{
    for (int i = 0; i < knob_count(entry->variant); i++) {
        const struct knob *knob = &entry->variant->knobs[i];
        if (knob->min != 0 || knob->max != 1)
            continue;
        struct job job = job_for(options, entry);
        memcpy(job.task.size, entry->problem->size, sizeof job.task.size);
        job.task.knob[i] = !knob->fallback;
        try_size(survey, entry, job, stream);
    }
}

int survey_kernels(const struct options *options, struct survey *survey)
{
    /* A blocking stream, so that a launch on the default stream fails instead of running. */
    cudaStream_t stream;
    if (cudaStreamCreate(&stream))
        return fail(FAILED, "the GPU reported an error: %s",
                    cudaGetErrorString(cudaGetLastError()));
    survey->count = 0;
    for (const struct entry *entry = registry; entry->problem; entry++) {
        if (is_peer(entry->variant))
            continue;
        if (try_sizes(survey, options, entry, stream))
            try_switches(survey, options, entry, stream);
        else
            warning("%s %s is left out: it must only queue work, on task_stream(task)",
                    entry->problem->name, entry->variant->name);
    }
    cudaStreamDestroy(stream);
    return DONE;
}
