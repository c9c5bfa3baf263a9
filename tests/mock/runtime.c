/* A mock of CUDA's runtime, so that parlab-mpi-cuda's host code can be tested without a GPU.
 *
 * The GPU's memory cannot be touched at its own addresses, by host code or by MPI. Queued work runs
 * as late as the streams' order allows, which shows a missing wait. Words in $MOCK_GPU change that:
 *
 *     eager     work runs at once, which shows a buffer that is reused too early
 *     aware     MPI can touch the GPU's memory
 *     pairs     every two ranks are a node
 *     no-ipc, no-memory, no-pinning, fault    on rank 1, those calls or the fifth launch fail
 *
 * A node has $MOCK_GPUS devices, of 256 MiB each. */
#include <fcntl.h>
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "gpu.h"

enum { MOST = 64, MEMORY = 256 << 20 };
static cudaError_t last_error;

static bool is_set(const char *word)
{
    const char *words = getenv("MOCK_GPU");
    return words && strstr(words, word);
}

static int rank(void)
{
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    return rank;
}

static bool must_fail(const char *word)
{
    return is_set(word) && rank() == 1;
}

static char node(void)
{
    return (char)(is_set("pairs") ? rank() / 2 : 0);
}

/* mpi/runtime/pmpi.c has the name without the P. */
int PMPI_Comm_split_type(MPI_Comm comm, int split_type, int key, MPI_Info info, MPI_Comm *newcomm)
{
    (void)split_type, (void)info;
    return PMPI_Comm_split(comm, node(), key, newcomm);
}

static void require(bool condition, const char *what)
{
    if (condition)
        return;
    fprintf(stderr, "mock GPU: %s\n", what);
    abort();
}

/* An allocation is a file in memory, mapped twice. Its handle is a node, and a path to that file.
 */
static struct block {
    char *address, *real;
    size_t bytes;
    int file;
} blocks[MOST];

static struct block *block_at(const void *address)
{
    const char *at = address;
    for (struct block *b = blocks; b < blocks + MOST; b++)
        if (at ? b->address && at >= b->address && at < b->address + b->bytes : !b->address)
            return b;
    return NULL;
}

static void *map(int file)
{
    struct block *b = block_at(NULL);
    require(b, "too many allocations");
    const size_t bytes = (size_t)lseek(file, 0, SEEK_END);
    const int open = PROT_READ | PROT_WRITE;
    *b = (struct block){
        mmap(NULL, bytes + 1, is_set("aware") ? open : PROT_NONE, MAP_SHARED, file, 0),
        mmap(NULL, bytes + 1, open, MAP_SHARED, file, 0), bytes, file};
    return b->address;
}

static cudaError_t unmap(void *address)
{
    struct block *b = block_at(address);
    require(b && b->address == address, "not an allocation");
    munmap(b->address, b->bytes + 1);
    munmap(b->real, b->bytes + 1);
    close(b->file);
    b->address = NULL;
    return cudaSuccess;
}

void *mock_reach(const void *address, size_t bytes)
{
    const struct block *b = block_at(address);
    if (!bytes)
        return NULL;
    require(b && (const char *)address + bytes <= b->address + b->bytes, "an illegal address");
    return b->real + ((const char *)address - b->address);
}

cudaError_t cudaMalloc(void **devPtr, size_t size)
{
    if (must_fail("no-memory"))
        return last_error = cudaErrorMemoryAllocation;
    const int file = memfd_create("gpu", 0);
    require(!ftruncate(file, (off_t)size), "no memory");
    memset(mock_reach(*devPtr = map(file), size), 0xff, size);
    return cudaSuccess;
}

cudaError_t cudaFree(void *devPtr)
{
    cudaDeviceSynchronize();
    return devPtr ? unmap(devPtr) : cudaSuccess;
}

cudaError_t cudaIpcGetMemHandle(cudaIpcMemHandle_t *handle, void *devPtr)
{
    const struct block *b = block_at(devPtr);
    require(b && b->address == devPtr, "a handle is for a whole allocation");
    handle->reserved[0] = node();
    snprintf(handle->reserved + 1, sizeof handle->reserved - 1, "/proc/%d/fd/%d", getpid(),
             b->file);
    return cudaSuccess;
}

cudaError_t cudaIpcOpenMemHandle(void **devPtr, cudaIpcMemHandle_t handle, unsigned flags)
{
    require(flags == cudaIpcMemLazyEnablePeerAccess, "no peer access");
    require(handle.reserved[0] == node(), "a handle from another node");
    const int file = must_fail("no-ipc") ? -1 : open(handle.reserved + 1, O_RDWR);
    if (file < 0)
        return last_error = cudaErrorMapBufferObjectFailed;
    *devPtr = map(file);
    return cudaSuccess;
}

cudaError_t cudaIpcCloseMemHandle(void *devPtr)
{
    return unmap(devPtr);
}

cudaError_t cudaMallocHost(void **ptr, size_t size)
{
    *ptr = must_fail("no-pinning") ? NULL : malloc(size);
    return *ptr ? cudaSuccess : (last_error = cudaErrorMemoryAllocation);
}

cudaError_t cudaFreeHost(void *ptr)
{
    cudaDeviceSynchronize();
    free(ptr);
    return cudaSuccess;
}

/* An event is a place in a stream. Stream 0 is the default one, and the others do not block it. */
struct CUevent_st {
    struct CUstream_st *stream;
    long queued;
    double seconds;
};

static struct CUstream_st {
    struct work {
        void (*call)(void *);
        struct work *next;
        max_align_t arguments[];
    } * first, *last;
    long queued, done;
    bool taken;
} streams[MOST] = {{.taken = true}};

static void reach_event(void *event)
{
    const struct CUevent_st *e = event;
    while (e->stream && e->stream->done < e->queued) {
        struct work *work = e->stream->first;
        work->call(work->arguments);
        e->stream->first = work->next;
        e->stream->done++;
        free(work);
    }
}

static void queue(cudaStream_t stream, void (*call)(void *), const void *arguments, size_t bytes)
{
    struct CUstream_st *s = stream ? stream : streams;
    struct work *work = calloc(1, sizeof *work + bytes);
    require(work && s->taken, "cannot queue");
    work->call = call;
    memcpy(work->arguments, arguments, bytes);
    s->last = *(s->first ? &s->last->next : &s->first) = work;
    s->queued++;
    if (is_set("eager"))
        cudaStreamSynchronize(s);
}

void mock_launch(cudaStream_t stream, void (*kernel)(void *), const void *arguments, size_t bytes)
{
    static int launches;
    if (must_fail("fault") && ++launches >= 5)
        last_error = cudaErrorIllegalAddress;
    else
        queue(stream, kernel, arguments, bytes);
}

struct copy {
    void *to;
    const void *from;
    size_t bytes;
};

static void copy(void *arguments)
{
    const struct copy *c = arguments;
    if (c->bytes)
        memcpy(block_at(c->to) ? mock_reach(c->to, c->bytes) : c->to,
               block_at(c->from) ? mock_reach(c->from, c->bytes) : c->from, c->bytes);
}

cudaError_t cudaMemcpyAsync(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind,
                            cudaStream_t stream)
{
    (void)kind;
    queue(stream, copy, &(struct copy){dst, src, count}, sizeof(struct copy));
    return cudaSuccess;
}

cudaError_t cudaMemcpy(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind)
{
    cudaMemcpyAsync(dst, src, count, kind, NULL);
    return cudaStreamSynchronize(NULL);
}

cudaError_t cudaMemcpy2D(void *dst, size_t dpitch, const void *src, size_t spitch, size_t width,
                         size_t height, enum cudaMemcpyKind kind)
{
    for (size_t row = 0; row < height; row++)
        cudaMemcpy((char *)dst + row * dpitch, (const char *)src + row * spitch, width, kind);
    return cudaSuccess;
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *pStream, unsigned flags, int priority)
{
    (void)priority;
    require(flags == cudaStreamNonBlocking, "only non-blocking streams are mocked");
    for (*pStream = streams; (*pStream)->taken || (*pStream)->first; ++*pStream)
        require(*pStream < streams + MOST - 1, "too many streams");
    (*pStream)->taken = true;
    return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
    stream->taken = false;
    return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream)
{
    stream = stream ? stream : streams;
    *event = (struct CUevent_st){stream, stream->queued, MPI_Wtime()};
    return cudaSuccess;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags)
{
    (void)flags;
    queue(stream, reach_event, event, sizeof *event);
    return cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event)
{
    reach_event(event);
    event->seconds = MPI_Wtime();
    return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    stream = stream ? stream : streams;
    reach_event(&(struct CUevent_st){stream, stream->queued});
    return cudaSuccess;
}

cudaError_t cudaDeviceSynchronize(void)
{
    for (int i = 0; i < MOST; i++)
        cudaStreamSynchronize(&streams[i]);
    return cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t *event)
{
    return (*event = calloc(1, sizeof **event)) ? cudaSuccess : cudaErrorMemoryAllocation;
}

cudaError_t cudaEventDestroy(cudaEvent_t event)
{
    free(event);
    return cudaSuccess;
}

cudaError_t cudaEventElapsedTime(float *ms, cudaEvent_t start, cudaEvent_t end)
{
    *ms = (float)(1e3 * (end->seconds - start->seconds));
    return cudaSuccess;
}

cudaError_t cudaGetLastError(void)
{
    const cudaError_t error = last_error;
    last_error = cudaSuccess;
    return error;
}

cudaError_t cudaPeekAtLastError(void)
{
    return last_error;
}

cudaError_t cudaGetDevice(int *device)
{
    *device = 0;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int *count)
{
    const char *gpus = getenv("MOCK_GPUS");
    *count = gpus ? (int)strtol(gpus, NULL, 10) : 1;
    return cudaSuccess;
}

cudaError_t cudaSetDevice(int device)
{
    int count;
    cudaGetDeviceCount(&count);
    return device < count ? cudaSuccess : cudaErrorInvalidDevice;
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *prop, int device)
{
    if (cudaSetDevice(device))
        return cudaErrorNoDevice;
    *prop = (struct cudaDeviceProp){"a mock GPU", {{(char)device}}, .totalGlobalMem = MEMORY};
    return cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t *free, size_t *total)
{
    *free = *total = MEMORY;
    return cudaSuccess;
}

const char *cudaGetErrorString(cudaError_t error)
{
    return error == cudaErrorMemoryAllocation ? "out of memory" : "a mock error";
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags)
{
    (void)flags;
    return cudaEventCreate(event);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *leastPriority, int *greatestPriority)
{
    *leastPriority = *greatestPriority = 0;
    return cudaSuccess;
}

cudaError_t cudaDriverGetVersion(int *driverVersion)
{
    *driverVersion = CUDART_VERSION;
    return cudaSuccess;
}

/* All of main memory behaves as if it were pinned. */
cudaError_t cudaHostRegister(void *ptr, size_t size, unsigned flags)
{
    (void)ptr, (void)size, (void)flags;
    return cudaSuccess;
}

cudaError_t cudaHostUnregister(void *ptr)
{
    (void)ptr;
    return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes, const void *ptr)
{
    attributes->type = block_at(ptr) ? cudaMemoryTypeDevice : cudaMemoryTypeUnregistered;
    return cudaSuccess;
}
