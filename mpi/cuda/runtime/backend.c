/* The backend for many GPUs: MPI's team, with a GPU's memory and clock on each rank. */
#include "cuda/gpus.h"
#include "cuda/runtime/devices.h"
#include "driver/output/writer.h"
#include "io/terminal.h"
#include "problems/stencil/on_gpu.h"
#include "runtime/gpu.h"
#include "runtime/world.h"

static int join(void)
{
    const int status = agree(pl_mpi_ranks.join());
    return status ? status : pl_deal_devices();
}

/* If the device cannot be had, the one-GPU runtime says why. But it might open device 0 instead. */
static int open_own_gpu(void)
{
    const cudaError_t error = cudaSetDevice(pl_device_of_rank());
    return error && pl_device_of_rank() ? fail(UNAVAILABLE, "GPU %d is not usable: %s",
                                               pl_device_of_rank(), cudaGetErrorString(error))
                                        : pl_gpu_memory.open();
}

static double own_free_bytes(void)
{
    return pl_gpu_memory.free_bytes() / pl_ranks_on_gpu();
}

static void describe(struct writer *writer)
{
    pl_gpu_memory.describe(writer);
    pl_describe_devices(writer);
    pl_put_bool(writer, "cuda_aware_mpi", mpi_is_cuda_aware());
}

void pl_warn_of_no_ipc(void)
{
    static bool warned;
    if (!warned)
        warning("CUDA IPC could not be set up, so halos travel as with --set ipc=0. Under Slurm, "
                "--gpus-per-task needs --gpu-bind=none");
    warned = true;
}

static struct team_runtime ranks;
static struct memory_space memory;

__attribute__((constructor)) static void compose(void)
{
    ranks = pl_mpi_ranks;
    ranks.join = join;
    memory = pl_gpu_memory;
    memory.open = open_own_gpu;
    memory.free_bytes = own_free_bytes;
    memory.describe = describe;
}

struct backend pl_backend = {
    .name = "mpi-cuda",
    .program = "parlab-mpi-cuda",
    .summary = "the course's problems on a GPU for each MPI rank, timed and checked",
    .examples =
        "  mpirun -n 4 parlab-mpi-cuda diffusion --input field.npy --output out.npy\n"
        "  mpirun -n 4 parlab-mpi-cuda diffusion --variant all --size 32768 --init random\n"
        "  mpirun -n 4 parlab-mpi-cuda jacobi --size 1024 --set depth=4,8,16 --set ipc=0,1\n"
        "  mpirun -n 3 parlab-mpi-cuda check diffusion --variant student\n",
    .team = &ranks,
    .memory = &memory,
    .clock = &pl_gpu_clock,
};
