# shellcheck shell=sh disable=SC2154 # bench.sh sets the variables
# What the default check adds to a whole command, by the wall clock.

# whole_command WHAT COMMAND...
whole_command() {
    what=$1 start=$(date +%s.%N)
    shift
    measure "$@"
    target "$what" "$(date +%s.%N | awk -v start="$start" '{ print $1 - start }')" 1
}

# checking PROBLEM SIZE STEPS
checking() {
    name="$1 $backend, $3 steps"
    set -- run_program "$1" --size "$2" --steps "$3" --repeat 1
    whole_command "$name: seconds of the command" "$@"
    whole_command "$name: with --check off" "$@" --check off
    target "$name: of its timed run" "$(rate tuned '' seconds)" 1
}

checking_omp() {
    checking diffusion 8192 1000
    checking jacobi 512 100
}

checking_mpi() { checking_omp; }

checking_cuda() {
    checking diffusion 8192 5000
    checking jacobi 512 1000
}
