#include "cuda/runtime/devices.h"

#include <stdlib.h>
#include <string.h>

#include "cuda/gpus.h"
#include "driver/output/writer.h"
#include "problems/stencil/on_gpu.h"

/* A device's number means nothing to another rank: a scheduler may show each its own as 0. */
struct uuid {
    char text[sizeof "GPU-01234567-0123-0123-0123-0123456789ab"]; /* as nvidia-smi spells it */
};

static struct uuid *uuids; /* of every rank's GPU; empty where it has none */
static int device, sharers = 1, gpus;

static struct uuid uuid_of(int number)
{
    struct cudaDeviceProp about;
    struct uuid uuid = {""};
    if (cudaGetDeviceProperties(&about, number))
        return uuid;
    int length = snprintf(uuid.text, sizeof uuid.text, "GPU");
    for (int i = 0; i < COUNT_OF(about.uuid.bytes); i++)
        length += snprintf(uuid.text + length, sizeof uuid.text - length, "%s%02x",
                           i % 2 == 0 && i != 2 && i <= 10 ? "-" : "",
                           (unsigned char)about.uuid.bytes[i]);
    return uuid;
}

static int gpus_on_node(void)
{
    int count;
    return cudaGetDeviceCount(&count) ? 0 : count;
}

/* With more ranks than GPUs, neighbours share one, so that fewer halos pass between GPUs. */
static int device_for(int place, int ranks)
{
    const int count = gpus_on_node();
    return count >= ranks ? place : place * count / ranks;
}

int pl_deal_devices(void)
{
    const struct team *team = pl_world.team;
    uuids = calloc(team->ranks, sizeof *uuids);
    if (agree(uuids ? DONE : fail(FAILED, "out of memory")) || !uuids)
        return FAILED;
    device = device_for(pl_world.place_on_node, pl_world.ranks_on_node);
    const struct uuid mine = uuid_of(device);
    MPI_Allgather(&mine, sizeof mine, MPI_BYTE, uuids, sizeof mine, MPI_BYTE, MPI_COMM_WORLD);

    bool first = mine.text[0];
    for (int rank = 0; rank < team->ranks && mine.text[0]; rank++)
        if (rank != team->rank && !strcmp(uuids[rank].text, mine.text)) {
            sharers++;
            first = first && team->rank < rank;
        }
    gpus = (int)team_sum(team, first);
    if (gpus < team->ranks)
        pl_label_append(&pl_world.title, " ",
                        pl_label("sharing %d GPU%s", gpus, gpus > 1 ? "s" : "").text);
    return DONE;
}

int pl_device_of_rank(void)
{
    return device;
}

int pl_ranks_on_gpu(void)
{
    return sharers;
}

void pl_describe_devices(struct writer *writer)
{
    pl_put_number(writer, "gpus_on_node", gpus_on_node());
    if (!uuids) /* `info` starts no ranks */
        return;
    pl_put_number(writer, "gpus", gpus);
    pl_put_bool(writer, "gpus_shared", gpus < pl_world.team->ranks);
    pl_begin_nested(writer, "gpu_of_rank", '[');
    for (int rank = 0; rank < pl_world.team->ranks; rank++)
        pl_put_text(writer, NULL, uuids[rank].text[0] ? uuids[rank].text : NULL);
    pl_end_nested(writer, ']');
}
