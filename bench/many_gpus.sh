# shellcheck shell=sh disable=SC2154 # bench.sh sets the variables
# What parlab-mpi-cuda costs on one GPU, beside parlab-cuda. It says nothing of scaling.

# on_one_gpu LEAST-ON-FOUR-RANKS PROBLEM ARGUMENT...
on_one_gpu() {
    least=$1
    shift
    set -- "$@" --warmup 1 --repeat 3
    measure ./parlab-cuda "$@"
    alone=$(rate tuned)
    measure launch_unbound 1 ./parlab-mpi-cuda "$@"
    target "$1 mpi-cuda: 1 rank / cuda" "$(rate tuned)" "$alone" 0.97
    measure launch_unbound 4 ./parlab-mpi-cuda "$@"
    target "$1 mpi-cuda: 4 ranks on one GPU / cuda" "$(rate tuned)" "$alone" "$least"
}

# rungs_on_one_gpu PROBLEM ARGUMENT...
rungs_on_one_gpu() {
    for ranks in 1 4; do
        measure launch_unbound $ranks ./parlab-mpi-cuda "$@" --variant staged,overlap,tuned --repeat 3
    done
}

gpus_omp() { :; }
gpus_mpi() { :; }

gpus_cuda() {
    reason=$(why_not mpi-cuda)
    if [ -n "$reason" ]; then
        echo "(mpi-cuda is left out: $reason)"
        return
    fi
    visible=${CUDA_VISIBLE_DEVICES:-0}
    export CUDA_VISIBLE_DEVICES="${visible%%,*}"
    on_one_gpu 0.75 diffusion --size 32768 --steps 1000
    on_one_gpu 0.65 jacobi --size 1024 --steps 200
    on_one_gpu '' matmul --size 8192
    rungs_on_one_gpu diffusion --size 8192 --steps 200
    rungs_on_one_gpu jacobi --size 512 --steps 100
}
