# shellcheck shell=sh disable=SC2154 # bench.sh sets the variables
# The benchmarks of sort.

# sort_inputs NAME COMMAND...
sort_inputs() {
    name=$1
    shift
    measure "$@" --repeat 3 --init normal,exponential,zipf,sorted,reversed,almost-sorted,equal,few,organ-pipe,bits
    target "$name: slowest input / random" "$(rates tuned | head -n 1)" "$(rate tuned '"init":"random"')" 0.5
}

sort_omp() {
    set -- ./parlab sort 2^25
    measure "$@" --threads "$cores" --variant naive,merge,sample --repeat 1
    if has_peer peer-vqsort; then
        measure "$@" --threads 1 --variant "$(in_turns tuned peer-vqsort)" --repeat 1
        vqsort=$(rate peer-vqsort)
        target "sort omp: tuned / vqsort, on 1 thread" "$(rate tuned)" "$vqsort" 0.9
        measure "$@" --threads 2 --repeat 3
        target "sort omp: tuned on 2 threads / vqsort on 1" "$(rate tuned)" "$vqsort" 1.6
    fi
    if has_peer peer-ips4o; then
        measure "$@" --threads "$cores" --variant "$(in_turns tuned peer-ips4o)" --repeat 3
        least=''
        [ "$cores" -lt 16 ] || least=2.5
        target "sort omp: tuned / IPS4o" "$(rate tuned)" "$(rate peer-ips4o)" $least
        set -- "$@" --variant tuned,peer-ips4o
    fi
    sort_inputs "sort omp" "$@" --threads "$cores"
    target "sort omp: Mkey/s on $cores cores" "$(rate tuned '"init":"random"')" 1
}

sort_mpi() {
    measure ./parlab sort 2^25 --threads "$cores" --repeat 9
    threaded=$(rate tuned)
    set -- launch "$cores" ./parlab-mpi sort 2^25
    measure "$@" --repeat 9
    target "sort mpi: Mkey/s on $cores ranks" "$(rate tuned)" 1
    target "sort mpi: tuned / omp tuned" "$(rate tuned)" "$threaded" 0.85
    sort_inputs "sort mpi" "$@"
    measure "$@" --variant naive,sample --repeat 1
}

sort_cuda() {
    set -- ./parlab-cuda sort --warmup 1
    measure "$@" --size 2^24 --variant all --repeat 5
    target "sort cuda: tuned / CUB at 2^24" "$(rate tuned)" "$(rate peer-cub)" 1.1
    target "sort cuda: radix / shared at 2^24" "$(rate radix)" "$(rate shared)" "$(on_hopper 2)"
    measure "$@" --size 2^28 --variant tuned,peer-cub --repeat 3
    target "sort cuda: Mkey/s at 2^28" "$(rate tuned)" 1 "$(on_hopper 37000)"
    target "sort cuda: tuned / CUB at 2^28" "$(rate tuned)" "$(rate peer-cub)" 1.3
    copies "sort cuda: Mkey/s" tuned 2500 "$@" --size 2^28 --repeat 3
    sort_inputs "sort cuda" ./parlab-cuda sort 2^24 --variant tuned,peer-cub
}
