/* Finds kernels by capturing each variant's launches into a graph, which runs nothing. So there is
 * no list to keep up, and a learner's kernels are found too. */
#include "probes/survey/kernels.h"

#include <cuda_runtime_api.h>
#include <stdlib.h>
#include <string.h>

#include "core/instance.h"
#include "core/memory.h"
#include "io/terminal.h"

static const size_t MOST_BYTES = (size_t)1 << 31;
enum { ALIGNMENT = 256 }; /* as cudaMalloc gives, since variants choose their kernels by it */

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
        return mangled ? pl_label("%s", mangled) : pl_label("kernel %d", number);
    const char *start = full, *end = full;
    for (int depth = 0; *end && (depth || *end != '(' || end == start); end++) {
        depth += (*end == '<') - (*end == '>');
        if (!depth && (*end == ' ' || *end == ':'))
            start = end + 1;
    }
    const struct label name = pl_label("%.*s", (int)(end - start), start);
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
    task.stream = stream;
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
static bool try_size(struct survey *survey, const struct entry *entry, struct task task,
                     cudaStream_t stream)
{
    const struct variant *variant = entry->variant;
    if (entry->problem->hooks->settle) {
        struct instance instance = {
            .problem = entry->problem, .task = task, .init = entry->problem->inits};
        if (entry->problem->hooks->settle(&instance))
            return true;
        task = instance.task;
    }
    if (pl_declare_fields(entry->problem, &task) || (variant->refuse && variant->refuse(&task)))
        return true;
    struct arena arena = {.measuring = true};
    for (int pass = 0; pass < 2; pass++) {
        task.scratch = carve(&arena, round_up((int64_t)scratch_bytes(variant, &task), ALIGNMENT));
        FOR_FIELDS (entry->problem, i)
            task.array[i].data =
                carve(&arena, round_up((int64_t)array_bytes(&task.array[i]), ALIGNMENT));
        if (pass == 0 && (arena.used > MOST_BYTES || cudaMalloc(&arena.memory, arena.used + 1))) {
            cudaGetLastError();
            return true;
        }
        arena = (struct arena){arena.memory};
    }
    /* Nothing runs, so a copy to the host needs only an address there. */
    FOR_FIELDS (entry->problem, i)
        task.array[i].host = pl_allocate(array_bytes(&task.array[i]), 0);
    const bool captured = capture(survey, entry, task, stream);
    FOR_FIELDS (entry->problem, i)
        pl_release(task.array[i].host);
    cudaFree(arena.memory);
    cudaGetLastError();
    return captured;
}

/* The default size, a larger one, odd neighbours of both, and the awkward shapes. */
static bool try_sizes(struct survey *survey, const struct entry *entry, cudaStream_t stream)
{
    struct task task = pl_default_task(entry->problem, entry->variant);
    bool captured = true;
    for (int i = 0; i < 4 && captured; i++) {
        for (int axis = 0; axis < entry->problem->dims; axis++)
            task.size[axis] = max64(1, entry->problem->size[axis] * (i < 2 ? 1 : 4) - i % 2);
        captured = try_size(survey, entry, task, stream);
    }
    for (const struct pl_case *shape = entry->problem->cases; shape->init && captured; shape++) {
        pl_apply_case(shape, &task);
        captured = try_size(survey, entry, task, stream);
    }
    return captured;
}

/* A knob that is 0 or 1 may choose another kernel. That mode need not be one that can be captured.
 */
static void try_switches(struct survey *survey, const struct entry *entry, cudaStream_t stream)
{
    for (int i = 0; i < pl_knob_count(entry->variant); i++) {
        const struct knob *knob = &entry->variant->knobs[i];
        struct task task = pl_default_task(entry->problem, entry->variant);
        task.knob[i] = !knob->default_value;
        if (knob->min == 0 && knob->max == 1)
            try_size(survey, entry, task, stream);
    }
}

int pl_survey_kernels(const struct entry *variants, struct survey *survey)
{
    /* A blocking stream, so that a launch on the default stream fails instead of running. */
    cudaStream_t stream;
    if (cudaStreamCreate(&stream))
        return fail(FAILED, "the GPU reported an error: %s",
                    cudaGetErrorString(cudaGetLastError()));
    survey->count = 0;
    for (const struct entry *entry = variants; entry->problem; entry++) {
        if (is_sequential(entry->backend) || is_peer(entry->variant))
            continue;
        if (try_sizes(survey, entry, stream))
            try_switches(survey, entry, stream);
        else
            warning("%s %s is left out: it must only queue work, on task_stream(task)",
                    entry->problem->name, entry->variant->name);
    }
    cudaStreamDestroy(stream);
    return DONE;
}
