# shellcheck shell=sh disable=SC2154,SC2034 # config.sh sets some variables; tests use others
# What every tests/*.test script starts with. A case is a shell function that runs under `set -e`
# in an empty directory.

unset PARLAB_ISA OMP_NUM_THREADS OMP_THREAD_LIMIT
export LC_ALL=C
# Tests run more workers than there are cores, so idle ones must not spin.
export OMP_WAIT_POLICY=passive OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_hwloc_base_binding_policy=none
export OMPI_MCA_odls_base_sigkill_timeout=0
# A deadlock should fail its case, not stall the suite.
export MPIEXEC_TIMEOUT="${MPIEXEC_TIMEOUT:-300}"

SKIP=99
cases=0
# Under the build directory, which on a cluster every node can see.
scratch=$(mktemp -d "$builddir/tests/scratch.XXXXXX")
trap 'rm -rf "$scratch"' EXIT
trap 'exit 1' INT TERM

# Where the programs and the tests' own are. In a cross build, scripts of the same names stand in
# for them. QEMU_ARGV0 makes the commands that a program prints name its script.
programs=$builddir bin=$builddir/tests/bin
if [ -n "$EMULATOR" ]; then
    mkdir "$scratch/emulated"
    for program in "$programs"/parlab "$programs"/parlab-mpi "$bin"/*; do
        if [ ! -f "$program" ] || [ ! -x "$program" ]; then continue; fi
        cat >"$scratch/emulated/${program##*/}" <<END
#!/bin/sh
QEMU_ARGV0=\$0 exec $EMULATOR '$program' "\$@"
END
        chmod +x "$scratch/emulated/${program##*/}"
    done
    programs=$scratch/emulated bin=$scratch/emulated
fi
PATH=$programs:$bin:$PATH

# case_ DESCRIPTION FUNCTION ARGUMENT...
case_() {
    description=$1
    shift
    cases=$((cases + 1))
    mkdir "$scratch/$cases"
    (
        set -e
        cd "$scratch/$cases"
        "$@"
    ) >"$scratch/log" 2>&1
    case $? in
    0) echo "ok $cases - $description" ;;
    "$SKIP") echo "ok $cases - $description # SKIP $(tail -n 1 "$scratch/log")" ;;
    *)
        echo "not ok $cases - $description"
        sed 's/^/# /' "$scratch/log"
        ;;
    esac
    rm -rf "${scratch:?}/$cases"
}

# For scripts that have builds of their own: sets $source to a tree that configure will accept. It
# refuses one that has been configured in place, so that is copied.
own_builds() {
    unset MAKEFLAGS MAKELEVEL MFLAGS TESTS TEST_SUITE_LOG # they are not part of the make that started us
    source=$srcdir
    [ -e "$srcdir/config.status" ] || return 0
    source=$scratch/source
    make -C "$builddir" distdir distdir="$source" >"$scratch/log" 2>&1 || die "$(cat "$scratch/log")"
}

finish() { echo "1..$cases"; }

skip() {
    echo "$*"
    exit "$SKIP"
}

die() {
    echo "$*"
    tail -n 40 out err 2>/dev/null || true
    exit 1
}

# needs omp|mpi|cuda: skips the case without that backend, or fails it under PARLAB_REQUIRE.
needs() {
    reason=$(why_not "$1")
    [ -n "$reason" ] || return 0
    case ,$(echo "${PARLAB_REQUIRE:-}" | tr ' A-Z' ',a-z' | sed 's/openmp/omp/'), in
    *,"$1",*) die "PARLAB_REQUIRE has $1, but: $reason" ;;
    esac
    skip "$reason"
}

needs_command() { command -v "$1" >/dev/null || skip "no $1"; }

needs_plain_memory() {
    [ -z "$EMULATOR" ] || skip "an emulator adds its own memory"
    if parlab info | grep -q fsanitize; then skip "a sanitizer changes how memory is used"; fi
}

# on BACKEND ARGUMENT...: that backend's program, on $ranks ranks (default 3) under MPI.
# With $flavour set to -wrong, the one with wrong variants.
on() {
    backend=$1
    shift
    case $backend in
    omp) "parlab${flavour:-}" "$@" ;;
    mpi) launch "${ranks:-3}" "$(command -v "parlab-mpi${flavour:-}")" "$@" ;;
    cuda) "parlab-cuda${flavour:-}" "$@" ;;
    esac
}

# exits CODE COMMAND...: keeps its output in the files out and err.
exits() {
    wanted=$1
    shift
    got=0
    "$@" >out 2>err || got=$?
    [ "$got" = "$wanted" ] || die "exit $got, not $wanted: $*"
}

passes() { exits 0 "$@"; }

# has FILE TEXT...; lacks FILE TEXT; counts N FILE TEXT (lines)
has() {
    file=$1
    shift
    for text; do grep -qF -- "$text" "$file" || die "$file lacks: $text"; done
}
lacks() { if grep -qF -- "$2" "$1"; then die "$1 has: $2"; fi; }
counts() { [ "$(grep -cF -- "$3" "$2")" = "$1" ] || die "$2 should have $1 lines with: $3"; }

# refuses TEXT COMMAND...: exit 2, that text in the message, and no results.
refuses() {
    cause=$1
    shift
    exits 2 "$@"
    has err "$cause"
    [ ! -s out ] || die "a refusal printed results"
}

same() { cmp "$1" "$2" || die "$1 and $2 differ"; }

# field KEY: its values in the JSON lines of out. holds 'AWK CONDITION'.
field() { sed -n "s/.*\"$1\":\"\{0,1\}\([^,\"}]*\).*/\1/p" out; }
holds() { awk "BEGIN { exit !($1) }" || die "not true: $1"; }

# Everything that `list` knows, as lines of PROBLEM VARIANT EXACT.
registered() { "$1" list --format csv | awk -F, 'NR > 1 { print $1, $3, $(NF - 2) }'; }

no_drafts() { [ -z "$(find . -name '.parlab-*')" ] || die "a draft was left behind"; }
