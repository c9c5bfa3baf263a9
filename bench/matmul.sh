# shellcheck shell=sh disable=SC2154 # bench.sh sets the variables
# The benchmarks of matmul.

# matmul_cliffs NAME PEER COMMAND...
matmul_cliffs() {
    name=$1 peer=$2
    shift 2
    for size in 4095x4097x4093 8192x8192x256; do
        measure "$@" --size $size --variant "tuned,$peer" --repeat 3
        target "$name: tuned / ${peer#peer-} at $size" "$(rate tuned)" "$(rate "$peer")" 0.75
    done
}

matmul_omp() {
    measure ./parlab matmul 3072 --threads "$cores" --variant naive,blocked,tuned --repeat 1
    has_peer peer-openblas || return 0
    for threads in $(printf '%s\n' 1 2 "$cores" | sort -nu); do
        measure ./parlab matmul 3072 --threads "$threads" --variant "$(in_turns tuned peer-openblas)" \
            --repeat $((threads > 4 ? 3 : 1))
        target "matmul omp: tuned / openblas, threads $threads" "$(rate tuned)" "$(rate peer-openblas)" 0.95
    done
    sed -n '$s/.*"peer_version":"\([^"]*\)".*/  (\1)/p' "$latest" >>"$work/summary"
    matmul_cliffs "matmul omp" peer-openblas ./parlab matmul --threads "$cores"
}

matmul_mpi() {
    measure ./parlab matmul 6144 --threads "$cores" --repeat 3
    threaded=$(rate tuned)
    measure launch "$cores" ./parlab-mpi matmul 6144 --repeat 3
    target "matmul mpi: GFLOP/s on $cores ranks" "$(rate tuned)" 1
    target "matmul mpi: tuned / omp tuned" "$(rate tuned)" "$threaded" 0.85
    target "matmul mpi: twice a share / a rank's memory" $((2 * 3 * 8 * 6144 * 6144 / cores)) \
        "$(sed 's/.*"memory_per_rank":\([^,]*\),.*/\1/' "$latest")" 1
    measure launch "$cores" ./parlab-mpi matmul 2048 --variant all --repeat 1
}

matmul_cuda() {
    set -- ./parlab-cuda matmul --warmup 1
    measure "$@" --size 4096 --variant swapped,naive,shared,registers,tuned --repeat 1
    copies "matmul cuda: GFLOP/s" streamed 25000 "$@" --size 8192 --repeat 3
    has_peer peer-cublas ./parlab-cuda || return 0
    measure "$@" --size 4096 --variant tuned,peer-cublas --repeat 5
    target "matmul cuda: GFLOP/s" "$(rate tuned)" 1
    target "matmul cuda: tuned / cublas" "$(rate tuned)" "$(rate peer-cublas)" 0.85
    measure "$@" --size 16384 --variant strassen,peer-cublas --repeat 3
    target "matmul cuda: strassen / cublas at 16384" "$(rate strassen)" "$(rate peer-cublas)" 1.15
    matmul_cliffs "matmul cuda" peer-cublas "$@"
}
