# shellcheck shell=sh disable=SC2154 # bench.sh sets the variables
# The benchmarks of diffusion and Jacobi.

# diffusion_cliffs NAME STEPS COMMAND...: other shapes and the course's 20 steps, against the latest rate.
diffusion_cliffs() {
    name=$1 steps=$2 usual=$(rate tuned)
    shift 2
    for size in 8191x8193 20000; do
        measure "$@" --size $size --steps "$steps"
        target "$name: size $size / size 8192" "$(rate tuned)" "$usual" 0.7
    done
    measure "$@" --steps 20
    target "$name: 20 steps / $steps steps" "$(rate tuned)" "$usual" 0.7
}

# devito PROBLEM SIZE STEPS: the same input and cores, checked against our result.
devito() {
    if ! "${PYTHON:-python3}" -c 'import devito' 2>/dev/null; then
        echo "(Devito is left out: pip install devito, or use make bench PYTHON=...)"
        return
    fi
    ./parlab "$1" 0 --size "$2" --init random --check off --output "$work/in.npy" >/dev/null
    ./parlab "$1" "$3" --input "$work/in.npy" --output "$work/out.npy" >/dev/null
    OMP_NUM_THREADS=$cores "${PYTHON:-python3}" "$srcdir/bench/devito_stencil.py" \
        "$work/in.npy" "$work/out.npy" "$3" >>"$latest"
    tail -n 1 "$latest" >>"$records"
    target "$1 Devito: GCell/s" "$(rate peer-devito)" 1
    target "$1 omp: tuned / Devito" "$(rate tuned)" "$(rate peer-devito)"
}

diffusion_omp() {
    set -- ./parlab diffusion --threads "$cores" --repeat 3
    measure "$@" --variant naive,blocked --steps 200 --repeat 1
    measure "$@" --variant "$(in_turns simd tuned)" --steps 200 --repeat 1
    target "diffusion omp: GCell/s on $cores cores" "$(rate tuned)" 1
    target "diffusion omp: tuned / simd" "$(rate tuned)" "$(rate simd)" 5
    devito diffusion 8192 200
    diffusion_cliffs "diffusion omp" 200 "$@"
}

diffusion_mpi() {
    measure ./parlab diffusion --threads "$cores" --steps 200 --repeat 5
    threaded=$(rate tuned)
    set -- launch "$cores" ./parlab-mpi diffusion
    measure "$@" --steps 200 --repeat 5
    target "diffusion mpi: GCell/s on $cores ranks" "$(rate tuned)" 1
    target "diffusion mpi: tuned / omp tuned" "$(rate tuned)" "$threaded" 0.85
    diffusion_cliffs "diffusion mpi" 200 "$@" --repeat 3
    measure "$@" --variant naive,overlap,cartesian --steps 200 --repeat 1
}

diffusion_cuda() {
    set -- ./parlab-cuda diffusion --warmup 1 --repeat 5
    measure ./parlab-cuda diffusion --variant copying --steps 20 --repeat 1
    measure "$@" --variant swapped,naive,shared,tuned --steps 1000
    target "diffusion cuda: GCell/s" "$(rate tuned)" 1 "$(on_hopper 4000)"
    diffusion_cliffs "diffusion cuda" 1000 "$@"
    for pair in 128:30 512:500 1024:1400 2048:2200; do
        measure "$@" --size "${pair%:*}" --steps 1000
        target "diffusion cuda: GCell/s at ${pair%:*}" "$(rate tuned)" 1 "$(on_hopper "${pair#*:}")"
    done
    ./parlab-cuda transfer --size 256M # the bus limits every rate with copies, and hosts differ
    copies "diffusion cuda: GCell/s" streamed 130 "$@" --steps 20
}

# jacobi_cliff NAME COMMAND...
jacobi_cliff() {
    name=$1 usual=$(rate tuned)
    shift
    measure "$@" --size 511x513x509
    target "$name: size 511x513x509 / size 512" "$(rate tuned)" "$usual" 0.7
}

jacobi_omp() {
    set -- ./parlab jacobi --steps 100 --threads "$cores" --repeat 3
    measure "$@" --size 512 --variant naive,tiled --repeat 1
    measure "$@" --size 512 --variant "$(in_turns simd tuned)" --repeat 1
    target "jacobi omp: GCell/s on $cores cores" "$(rate tuned)" 1
    least=4
    [ "$cores" -lt 16 ] || least=5
    target "jacobi omp: tuned / simd" "$(rate tuned)" "$(rate simd)" $least
    devito jacobi 512 100
    jacobi_cliff "jacobi omp" "$@"
}

jacobi_mpi() {
    measure ./parlab jacobi --steps 100 --size 512 --threads "$cores" --repeat 5
    threaded=$(rate tuned)
    set -- launch "$cores" ./parlab-mpi jacobi --steps 100
    measure "$@" --size 512 --repeat 5
    target "jacobi mpi: GCell/s on $cores ranks" "$(rate tuned)" 1
    target "jacobi mpi: tuned / omp tuned" "$(rate tuned)" "$threaded" 0.85
    jacobi_cliff "jacobi mpi" "$@" --repeat 3
    measure "$@" --size 512 --variant naive,cartesian --repeat 1
    [ "$cores" -ge 4 ] || return 0
    measure launch_unbound 2 ./parlab-mpi jacobi --steps 100 --size 512 --threads $((cores / 2)) --repeat 3
    target "jacobi mpi: tuned on 2 threaded ranks / omp tuned" "$(rate tuned)" "$threaded" 0.85
}

jacobi_cuda() {
    set -- ./parlab-cuda jacobi --warmup 1 --repeat 5
    measure "$@" --steps 100 --size 512 --variant all
    target "jacobi cuda: GCell/s at 512" "$(rate tuned)" 1 "$(on_hopper 1400)"
    target "jacobi cuda: shared / naive" "$(rate shared)" "$(rate naive)" "$(on_hopper 1.2)"
    jacobi_cliff "jacobi cuda" "$@" --steps 100
    measure ./parlab-cuda jacobi --steps 100 --size 1024 --repeat 3
    target "jacobi cuda: GCell/s at 1024" "$(rate tuned)" 1 "$(on_hopper 1100)"
    measure "$@" --steps 1000 --size 64 --variant naive,tuned
    target "jacobi cuda: tuned / naive at 64" "$(rate tuned)" "$(rate naive)" 2
}

