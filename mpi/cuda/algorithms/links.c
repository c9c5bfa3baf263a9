/* With CUDA IPC a process maps memory that another has allocated, and copies from it over NVLink or
 * PCIe. The neighbours still exchange a message, an empty one, which says that the outbox is full.
 *
 * Rounds use two halves of the outbox in turn. So no message has to say that a half has been read:
 * a rank sends the next round's message only after its stream has finished this round's copy. */
#include "cuda/algorithms/links.h"

#include "cuda/algorithms/pinned.h"

/* The outbox and the staging memory each have two halves, with a halo for each direction. */
enum { SLOTS = 4 };
enum { LEAVING, ARRIVING }; /* the halves of the staging memory */

static int64_t slot(const struct links *links, int half, int from, int to)
{
    return (2 * half + (to > from)) * links->cells;
}

/* The lowest rank on this node. */
static int node_of(const struct links *links)
{
    MPI_Comm node;
    int lowest = links->rank;
    MPI_Comm_split_type(links->halo.comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Bcast(&lowest, 1, MPI_INT, 0, node);
    MPI_Comm_free(&node);
    return lowest;
}

/* Returns whether every rank has mapped the outboxes of its neighbours on its node. */
static bool map_outboxes(struct links *links, size_t bytes)
{
    const struct halo *halo = &links->halo;
    const bool had_failed = cudaPeekAtLastError();
    struct {
        cudaIpcMemHandle_t handle;
        int node;
    } mine = {.node = node_of(links)}, theirs[2];
    void *memory = NULL;
    links->outbox = cudaMalloc(&memory, bytes) ? NULL : memory;
    int mapped = links->outbox && !cudaIpcGetMemHandle(&mine.handle, links->outbox);
    for (int i = 0; i < halo->count; i++)
        MPI_Sendrecv(&mine, sizeof mine, MPI_BYTE, halo->with[i].rank, 0, &theirs[i], sizeof mine,
                     MPI_BYTE, halo->with[i].rank, 0, halo->comm, MPI_STATUS_IGNORE);
    for (int i = 0; i < halo->count && mapped; i++)
        if (theirs[i].node == mine.node) {
            mapped =
                !cudaIpcOpenMemHandle(&memory, theirs[i].handle, cudaIpcMemLazyEnablePeerAccess);
            links->theirs[i] = mapped ? memory : NULL;
        }
    if (!had_failed)
        cudaGetLastError(); /* a refusal is not the variant's failure */
    MPI_Allreduce(MPI_IN_PLACE, &mapped, 1, MPI_INT, MPI_MIN, halo->comm);
    return mapped;
}

static void unmap_outboxes(struct links *links)
{
    for (int i = 0; i < links->halo.count; i++) {
        if (links->theirs[i])
            cudaIpcCloseMemHandle(links->theirs[i]);
        links->theirs[i] = NULL;
    }
}

/* Makes a message of so many cells of the staging memory, and no longer of the grid. */
static void redirect(MPI_Datatype *type, int64_t first, int64_t cells)
{
    const struct box within = {.hi = {first + cells, 1, 1}};
    MPI_Type_free(type);
    *type = pl_box_type(within, (struct box){{first}, {first + cells, 1, 1}}, FLOAT32);
}

bool pl_links_open(struct links *links, struct task *task, bool with_ipc)
{
    *links = (struct links){.rank = task->rank};
    struct halo *halo = &links->halo;
    pl_halo_open(halo, task);
    links->cells = box_volume(halo->with[0].edge);
    const size_t bytes = SLOTS * links->cells * sizeof(float);
    if (with_ipc && !map_outboxes(links, bytes)) {
        unmap_outboxes(links);
        if (pl_warn_of_no_ipc)
            pl_warn_of_no_ipc();
    }
    task->allocated = links->outbox ? bytes : 0;

    bool staged = false;
    for (int i = 0; i < halo->count; i++) {
        struct neighbour *n = &halo->with[i];
        if (!links->theirs[i] && mpi_is_cuda_aware())
            continue;
        const int64_t cells = links->theirs[i] ? 0 : links->cells;
        redirect(&n->send, slot(links, LEAVING, links->rank, n->rank), cells);
        redirect(&n->receive, slot(links, ARRIVING, n->rank, links->rank), cells);
        staged = staged || cells;
    }
    void *staging;
    const bool granted = pl_borrow_pinned(halo->comm, staged ? bytes : 0, &staging);
    links->staging = mpi_is_cuda_aware() ? NULL : staging;
    return granted;
}

/* Where a halo waits between two GPUs: in the sender's outbox, if that is mapped, and else in that
 * half of the staging memory. NULL if MPI takes it from grid to grid. */
static float *stopover(const struct links *links, float *outbox, int half, int from, int to)
{
    if (outbox)
        return outbox + slot(links, links->round, from, to);
    return links->staging ? links->staging + slot(links, half, from, to) : NULL;
}

void pl_links_exchange(struct links *links, const struct array *grid, cudaStream_t stream)
{
    struct halo *halo = &links->halo;
    links->round = !links->round;
    for (int i = 0; i < halo->count; i++) {
        const struct neighbour *n = &halo->with[i];
        float *outbox = links->theirs[i] ? links->outbox : NULL;
        float *to = stopover(links, outbox, LEAVING, links->rank, n->rank);
        if (to)
            copy_layers(to, array_corner(grid, n->edge), n->edge, stream);
    }
    cudaStreamSynchronize(stream); /* MPI knows nothing of streams, even if it is CUDA-aware */
    pl_halo_start(halo, links->staging ? &(struct array){.data = links->staging} : grid);
    pl_halo_finish(halo);
    for (int i = 0; i < halo->count; i++) {
        const struct neighbour *n = &halo->with[i];
        const float *from = stopover(links, links->theirs[i], ARRIVING, n->rank, links->rank);
        if (from)
            copy_layers(array_corner(grid, n->beyond), from, n->beyond, stream);
    }
}

void pl_links_close(struct links *links, cudaStream_t stream)
{
    cudaStreamSynchronize(stream);
    unmap_outboxes(links);
    MPI_Barrier(links->halo.comm); /* an outbox must not be freed while it is mapped */
    cudaFree(links->outbox);
    pl_halo_close(&links->halo);
}
