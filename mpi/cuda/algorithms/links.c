/* With CUDA IPC a process maps memory that another has allocated, and copies from it over NVLink or
 * PCIe. The neighbours still exchange a message, an empty one, which says that the outbox is full.
 *
 * Rounds use two halves of the outbox in turn. So no message has to say that a half has been read:
 * a rank sends the next round's message only after its stream has finished this round's copy. */
#include "cuda/algorithms/links.h"

#include "io/terminal.h"
#include "problems/stencil.h"

enum { SLOTS = 4 }; /* two rounds, two directions */

size_t pl_outbox_bytes(const struct task *task)
{
    const struct array *grid = &task->array[NOW];
    const size_t layer = (size_t)array_stride(grid, grid->dims - 1) * grid->element;
    return task->ranks > 1 ? SLOTS * layer * task->halo : 0;
}

static char *slot(char *outbox, int round, int from, int to, struct box box)
{
    return outbox + (round * 2 + (to > from)) * box_volume(box) * (int64_t)sizeof(float);
}

/* The lowest rank on this node. */
static int node_of(const struct task *task)
{
    MPI_Comm node;
    int lowest = task->rank;
    MPI_Comm_split_type(task_comm(task), MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Bcast(&lowest, 1, MPI_INT, 0, node);
    MPI_Comm_free(&node);
    return lowest;
}

/* Returns whether every neighbour on this node could be mapped. */
static bool map_outboxes(struct links *links, const struct task *task)
{
    struct {
        cudaIpcMemHandle_t handle;
        int node;
    } mine = {.node = node_of(task)}, theirs[2];
    bool mapped = !cudaIpcGetMemHandle(&mine.handle, links->outbox);
    const struct halo *halo = &links->halo;
    for (int i = 0; i < halo->count; i++)
        MPI_Sendrecv(&mine, sizeof mine, MPI_BYTE, halo->with[i].rank, 0, &theirs[i], sizeof mine,
                     MPI_BYTE, halo->with[i].rank, 0, halo->comm, MPI_STATUS_IGNORE);
    for (int i = 0; i < halo->count && mapped; i++) {
        void *outbox = NULL;
        if (theirs[i].node == mine.node)
            mapped =
                !cudaIpcOpenMemHandle(&outbox, theirs[i].handle, cudaIpcMemLazyEnablePeerAccess);
        links->theirs[i] = mapped ? outbox : NULL;
    }
    cudaGetLastError(); /* a refusal is not the variant's failure */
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

static void make_empty(MPI_Datatype *type)
{
    MPI_Type_free(type);
    *type = pl_floats_type(0);
}

void pl_links_open(struct links *links, const struct task *task, bool with_ipc)
{
    static bool warned;
    *links = (struct links){.rank = task->rank, .staged = !mpi_is_cuda_aware(), task->scratch};
    pl_halo_open(&links->halo, task);
    if (!with_ipc)
        return;
    int mapped = map_outboxes(links, task);
    MPI_Allreduce(MPI_IN_PLACE, &mapped, 1, MPI_INT, MPI_MIN, task_comm(task));
    if (!mapped) {
        unmap_outboxes(links);
        if (!warned)
            warning(
                "CUDA IPC does not work here, so halos travel as with --set ipc=0. Under Slurm, "
                "--gpus-per-task needs --gpu-bind=none");
        warned = true;
    }
    for (int i = 0; i < links->halo.count; i++)
        if (links->theirs[i]) {
            make_empty(&links->halo.with[i].send);
            make_empty(&links->halo.with[i].receive);
        }
}

void pl_links_exchange(struct links *links, const struct array *grid, cudaStream_t stream)
{
    struct halo *halo = &links->halo;
    const int me = links->rank, round = links->round = !links->round;
    for (int i = 0; i < halo->count; i++) {
        const struct neighbour *n = &halo->with[i];
        if (links->theirs[i])
            copy_layers(slot(links->outbox, round, me, n->rank, n->edge),
                        array_corner(grid, n->edge), n->edge, stream);
        else if (links->staged)
            copy_to_host(grid, n->edge, stream);
    }
    cudaStreamSynchronize(stream); /* MPI knows nothing of streams, even if it is CUDA-aware */

    const struct array messages = links->staged ? array_on_host(*grid) : *grid;
    pl_halo_start(halo, &messages);
    pl_halo_finish(halo);

    for (int i = 0; i < halo->count; i++) {
        const struct neighbour *n = &halo->with[i];
        if (links->theirs[i])
            copy_layers(array_corner(grid, n->beyond),
                        slot(links->theirs[i], round, n->rank, me, n->beyond), n->beyond, stream);
        else if (links->staged)
            copy_to_gpu(grid, n->beyond, stream);
    }
}

void pl_links_close(struct links *links, cudaStream_t stream)
{
    cudaStreamSynchronize(stream);
    unmap_outboxes(links);
    MPI_Barrier(links->halo.comm); /* an outbox must not be freed while it is mapped */
    pl_halo_close(&links->halo);
}
