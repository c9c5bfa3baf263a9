# shellcheck shell=sh disable=SC2154 # bench.sh sets the variables
# The benchmarks of mpm and mpm3d, on 8 million particles. MPM_STEPS shortens those on CPUs.

mpm_steps=${MPM_STEPS:-500}
collision_size() { if [ "$1" = mpm ]; then echo 1430; else echo 116; fi; }
impact_size() { if [ "$1" = mpm ]; then echo 5000x2500; else echo 368x184x184; fi; }
rate_on() { rate tuned "\"init\":\"$1\""; }

# taichi BACKEND PROBLEM STEPS: the same input and cores, checked against our result. It never sorts
# its particles, so its rate does not depend on the steps.
taichi() {
    if ! "${PYTHON:-python3}" -c 'import taichi' >/dev/null 2>&1; then
        echo "(Taichi is left out: pip install taichi, or use make bench PYTHON=...)"
        return 1
    fi
    ./parlab "$2" 0 --size "$(collision_size "$2")" --init collision --repeat 1 --check off \
        --output "$work/in.npy" >/dev/null
    ours=$(./parlab "$2" "$3" --size "$(collision_size "$2")" --init collision --repeat 1 --check off \
        --output "$work/out.npy" --format json)
    OMP_NUM_THREADS=$cores "${PYTHON:-python3}" "$srcdir/bench/taichi_mpm.py" "$1" "$work/in.npy" \
        "$work/out.npy" "$ours" | grep '^{' >>"$latest" || exit
    tail -n 1 "$latest" >>"$records"
    target "$2 $1, Taichi: Mparticle-step/s" "$(rate peer-taichi)" 1
}

# collide NAME LEAST COMMAND PROBLEM OPTION...: in order, and shuffled.
collide() {
    name=$1 least=$2
    shift 2
    measure_on collision,shuffled "$@" --steps "$mpm_steps" --repeat 1
    target "$name: Mparticle-step/s" "$(rate_on collision)" 1 "$least"
    target "$name: shuffled / in order" "$(rate_on shuffled)" "$(rate_on collision)" 0.8
}

particles_omp() {
    set -- "$1" --size "$(collision_size "$1")"
    measure_on collision ./parlab "$@" --variant naive,private --threads "$cores" --steps 3 --repeat 1
    measure_on collision ./parlab "$@" --variant reference --steps 3 --repeat 1
    reference=$(rate reference)
    measure_on collision ./parlab "$@" --threads 1 --steps $((mpm_steps / 10 + 30)) --repeat 1
    target "$1 omp: tuned on 1 thread / reference" "$(rate tuned)" "$reference" 3
    collide "$1 omp" "" ./parlab "$@" --threads "$cores"
    if taichi omp "$1" 10; then target "$1 omp: tuned / Taichi" "$(rate_on collision)" "$(rate peer-taichi)" 8; fi
}

particles_mpi() {
    for scene in collision impact; do
        set -- "$1" --size "$("${scene}_size" "$1")" --repeat 1
        measure_on $scene ./parlab "$@" --threads "$cores" --steps "$mpm_steps"
        threaded=$(rate tuned)
        measure_on $scene launch "$cores" ./parlab-mpi "$@" --steps "$mpm_steps"
        target "$1 mpi: tuned / omp tuned, on $scene" "$(rate tuned)" "$threaded" 0.7
        measure_on $scene launch "$cores" ./parlab-mpi "$@" --variant naive,domains --steps 3
    done
}

# particles_cuda PROBLEM LEAST
particles_cuda() {
    least=$(on_hopper "$2") mpm_steps=500
    set -- "$1" --size "$(collision_size "$1")" --warmup 1
    measure_on collision,shuffled ./parlab-cuda "$@" --variant naive,binned --steps 64 --repeat 1
    collide "$1 cuda" "$least" ./parlab-cuda "$@"
    if taichi cuda "$1" 100; then target "$1 cuda: tuned / Taichi" "$(rate_on collision)" "$(rate peer-taichi)"; fi
}

mpm_omp() { particles_omp mpm; }
mpm_mpi() { particles_mpi mpm; }
mpm_cuda() { particles_cuda mpm 15000; }
mpm3d_omp() { particles_omp mpm3d; }
mpm3d_mpi() { particles_mpi mpm3d; }
mpm3d_cuda() { particles_cuda mpm3d 4000; }
