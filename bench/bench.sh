#!/bin/sh
# `make bench [BENCH="omp mpi cuda"] [PROBLEMS="sort matmul ..."]`: each tuned variant beside its baseline or
# peer, against the targets.
# Records go to bench.jsonl. THREADS sets the cores used; PYTHON names a Python that has Devito and Taichi.
set -eu
# shellcheck source=scripts/config.sh.in
. ./scripts/config.sh
export LC_ALL=C
unset OPENBLAS_CORETYPE OPENBLAS_L2_SIZE # the peer chooses its own best

known="diffusion jacobi sort matmul mpm mpm3d calls shapes checking gpus"
for problem in ${PROBLEMS:=$known}; do
    case " $known " in *" $problem "*) continue ;; esac
    echo "bench: PROBLEMS has '$problem', which is none of: $known" >&2
    exit 2
done
cores=${THREADS:-$(usable_cpus)}
records=bench.jsonl
work=$(mktemp -d "$builddir/bench.XXXXXX")
latest=$work/latest.jsonl
# A run that is stopped still shows what it has measured.
trap 'printf "\n%-58s %9s %7s\n" "" measured target; cat "$work/summary"; rm -rf "$work"' EXIT
trap 'exit 130' INT TERM
[ ! -e $records ] || cat $records >>bench-earlier.jsonl
: >$records
: >"$work/summary"

# measure_on INPUTS COMMAND...: verified.
measure_on() {
    inputs=$1
    shift
    echo
    rm -f "$latest"
    "$@" --init "$inputs" --record "$latest"
    cat "$latest" >>$records
}

measure() { measure_on random "$@"; }

# rates VARIANT [TEXT] [FIELD]: in the latest measurement, from the records that have the text. Lowest first.
rates() {
    grep -F "\"variant\":\"$1\"" "$latest" | grep -F "${2:-}" | sed "s/.*\"${3:-rate}\":\([^,]*\),.*/\1/" | sort -g
}

# rate VARIANT [TEXT] [FIELD]: their median.
rate() {
    rates "$@" | awk '{ rate[NR] = $1 } END { if (NR) print (rate[int((NR + 1) / 2)] + rate[int(NR / 2) + 1]) / 2 }'
}

# with_copies VARIANT [HOST-MEMORY]: the rate with the copies to the GPU and back counted.
with_copies() { rate "$1" "\"host_memory\":\"${2:-pinned}\"" rate_with_transfer; }

# on_hopper TARGET: it is set for an H100, and means little on an unlike GPU.
on_hopper() { case $(./parlab-cuda info) in *H100* | *H200*) echo "$1" ;; esac; }

# copies NAME BEST LEAST COMMAND...: both kinds of host memory. The variant BEST has the target.
copies() {
    name=$1 best=$2 least=$(on_hopper "$3") variants=tuned
    shift 3
    [ "$best" = tuned ] || variants=tuned,$best
    measure "$@" --variant "$variants" --host-memory pageable,pinned
    target "$name with copies, tuned, pageable" "$(with_copies tuned pageable)" 1
    [ "$best" = tuned ] || target "$name with copies, tuned, pinned" "$(with_copies tuned)" 1
    target "$name with copies, $best, pinned" "$(with_copies "$best")" 1 "$least"
}

# in_turns A B: for --variant. A machine's speed drifts, so rivals are timed alternately.
in_turns() { echo "$1,$2,$1,$2,$1,$2"; }

# has_peer NAME [PROGRAM]
has_peer() {
    "${2:-./parlab}" list | grep -q "^ *$1 " && return
    echo "($1 is left out: this build lacks it; see docs/building.md)"
    return 1
}

on_backend() { if [ "$backend" = mpi ]; then launch "$cores" "$@"; else OMP_NUM_THREADS=$cores "$@"; fi; }

# run_program ARGUMENT...: the backend's own, on all the cores.
run_program() {
    program=./parlab-$backend
    on_backend "${program%-omp}" "$@"
}

launch_unbound() (
    export OMPI_MCA_hwloc_base_binding_policy=none PRTE_MCA_hwloc_default_binding_policy=none
    launch "$@"
)

# target WHAT VALUE BASE [LEAST]: notes VALUE / BASE.
target() {
    awk -v what="$1" -v value="$2" -v base="$3" -v least="${4:-}" 'BEGIN {
        printf "%-58s %9.2f", what, value / base
        if (least != "") printf " %7s  %s", least, (value / base >= least + 0 ? "met" : "MISSED")
        print ""
    }' >>"$work/summary"
}

# shellcheck source=bench/stencils.sh
. "$srcdir/bench/stencils.sh"
# shellcheck source=bench/sort.sh
. "$srcdir/bench/sort.sh"
# shellcheck source=bench/matmul.sh
. "$srcdir/bench/matmul.sh"
# shellcheck source=bench/mpm.sh
. "$srcdir/bench/mpm.sh"
# shellcheck source=bench/calls.sh
. "$srcdir/bench/calls.sh"
# shellcheck source=bench/shapes.sh
. "$srcdir/bench/shapes.sh"
# shellcheck source=bench/checking.sh
. "$srcdir/bench/checking.sh"
# shellcheck source=bench/many_gpus.sh
. "$srcdir/bench/many_gpus.sh"

[ $# -gt 0 ] || set -- omp mpi cuda
failed=0
for problem in $PROBLEMS; do
    for backend; do
        reason=$(why_not "$backend")
        if [ -n "$reason" ]; then
            echo "($backend is left out: $reason)"
            continue
        fi
        # A failure ends only its own part. In a condition, the subshell would ignore its -e.
        set +e
        (set -e && "${problem}_$backend")
        status=$?
        set -e
        if [ $status != 0 ]; then
            echo "$problem $backend: FAILED; its messages are above" >>"$work/summary"
            failed=1
        fi
    done
done
[ $failed = 0 ]
