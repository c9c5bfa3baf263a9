# shellcheck shell=sh disable=SC2154 # bench.sh sets the variables
# Whole calls of the libraries, beside the kernels that they wrap.

# whole_call PROBLEM SIDE [STEPS]: the program and the library take turns.
whole_call() {
    rm -f "$latest"
    for _ in 1 2 3; do
        run_program "$1" --size "$2" ${3:+--steps "$3"} --init random --warmup 1 --repeat 3 \
            --record "$latest" >/dev/null
        on_backend "bench/bin/calls-$backend" "$1" "$2" "${3:-0}" >>"$latest"
    done
    cat "$latest" >>"$records"
    target "$1 $backend: whole call / kernel${3:+, $3 steps}" "$(rate tuned '' seconds)" "$(rate library '' seconds)" 0.9
}

# whole_calls DIFFUSION-STEPS KEYS MATRIX-SIDE
whole_calls() {
    for steps in 20 "$1"; do whole_call diffusion 8192 "$steps"; done
    for steps in 20 100; do whole_call jacobi 512 $steps; done
    whole_call sort "$2"
    whole_call matmul "$3"
}

calls_omp() { whole_calls 200 $((1 << 25)) 3072; }
calls_mpi() { whole_calls 200 $((1 << 25)) 3072; }
calls_cuda() { whole_calls 1000 $((1 << 28)) 4096; }
