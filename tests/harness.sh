# shellcheck shell=sh disable=SC2154,SC2034 # config.sh sets some variables; tests use others
# What every tests/*.test script starts with. A case is a shell function that runs under `set -e`
# in an empty directory.

unset PARLAB_ISA OMP_NUM_THREADS OMP_THREAD_LIMIT
export LC_ALL=C
# Tests run more workers than there are cores, so idle ones must not spin.
export OMP_WAIT_POLICY=passive OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_hwloc_base_binding_policy=none
# Looking for fast networks would add 0.2 s to every start.
export OMPI_MCA_odls_base_sigkill_timeout=0 OMPI_MCA_pml="${OMPI_MCA_pml:-ob1}"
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
    for program in "$programs"/parlab "$programs"/parlab-mpi "$programs"/parlab-acc "$bin"/*; do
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
    : >"$scratch/died"
    : >"$scratch/skipped"
    (
        set -e
        cd "$scratch/$cases"
        [ $# -gt 0 ] || die "the case has no function"
        "$@"
    ) >"$scratch/log" 2>&1 </dev/null
    ending=$?
    [ ! -s "$scratch/died" ] || ending=1
    if [ "$ending" = 0 ]; then
        echo "ok $cases - $description"
    elif [ "$ending" = "$SKIP" ] && [ -s "$scratch/skipped" ]; then # not a program's own exit 99
        echo "ok $cases - $description # SKIP $(tail -n 1 "$scratch/skipped")"
    else
        echo "not ok $cases - $description"
        cat "$scratch/died" "$scratch/log" | sed 's/^/# /'
    fi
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

finish() {
    [ "$cases" -gt 0 ] || die "the script has no cases"
    echo "1..$cases"
}

skip() {
    printf '%s\n' "$*" >"$scratch/skipped"
    exit "$SKIP"
}

# The file makes the case fail even from a pipeline or $(...), whose status `set -e` does not see.
die() {
    printf '%s\n' "$*" >>"$scratch/died"
    [ "$cases" -gt 0 ] || printf '%s\n' "$*" >&2
    tail -n 40 out err >>"$scratch/died" 2>/dev/null || true
    exit 1
}

# needs omp|mpi|processes|cuda|mpi-cuda|acc: skips the case without that, or fails it under PARLAB_REQUIRE.
needs() {
    case $1 in
    processes) needs mpi ;;
    mpi-cuda) needs processes && needs cuda ;;
    cuda) [ "$have_cuda" = no ] || parlab-cuda info >/dev/null || die "parlab-cuda info failed" ;;
    acc) [ "$have_acc" = no ] || parlab-acc info >/dev/null 2>&1 || die "parlab-acc info failed" ;;
    esac
    reason=$(why_not "$1") || die "cannot tell whether $1 can run"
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
# With $flavour set to -wrong or -mock, that program of tests/bin.
on() {
    backend=$1
    shift
    case $backend in
    omp) "parlab${flavour:-}" "$@" ;;
    mpi*) launch "${ranks:-3}" "$(command -v "parlab-$backend${flavour:-}")" "$@" ;;
    cuda | acc) "parlab-$backend${flavour:-}" "$@" ;;
    *) die "no backend $backend" ;;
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

# searchable FILE TEXT...: grep would find an empty text anywhere, and nothing in a missing file.
searchable() {
    [ -f "$1" ] || die "there is no file $1"
    [ $# -gt 1 ] || die "nothing to look for in $1"
    for text; do [ -n "$text" ] || die "an empty text to look for in $1"; done
}

# has FILE TEXT...; lacks FILE TEXT...; counts N FILE TEXT (lines); every FILE TEXT (in each line)
has() {
    searchable "$@"
    file=$1
    shift
    for text; do grep -qF -- "$text" "$file" || die "$file lacks: $text"; done
}
lacks() {
    searchable "$@"
    file=$1
    shift
    for text; do [ "$(grep -cF -- "$text" "$file")" = 0 ] || die "$file has: $text"; done
}
counts() {
    searchable "$2" "$3"
    [ "$(grep -cF -- "$3" "$2")" = "$1" ] || die "$2 should have $1 lines with: $3"
}
every() {
    has "$1" "$2"
    counts "$(grep -c '' "$1")" "$1" "$2"
}

# refuses TEXT COMMAND...: exit 2, that text in the message, and no results.
refuses() {
    cause=$1
    shift
    exits 2 "$@"
    has err "$cause"
    [ ! -s out ] || die "a refusal printed results"
}

same() {
    [ -s "$1" ] || [ -s "$2" ] || die "$1 and $2 are empty or missing"
    cmp "$1" "$2" || die "$1 and $2 differ"
}

# field KEY: its values in the JSON lines of out.
field() {
    has out "\"$1\":"
    sed -n "s/.*\"$1\":\"\{0,1\}\([^,\"}]*\).*/\1/p" out
}

# holds 'COMPARISON OF NUMBERS'. awk would take a word such as null for 0, join two numbers into one,
# and make "$a - 1" with no $a into -1; so numbers and operators must alternate.
holds() {
    [ $# = 1 ] || die "holds takes one condition: $*"
    operand='[ (]*-?[0-9]+(\.[0-9]*)?([eE][-+]?[0-9]+)?[ )]*' operator='([-+*/%^<>]|[<>=!]=|&&|[|][|])'
    printf '%s' "$1" | tr '\n' ';' | grep -E "^$operand($operator$operand)+\$" | grep -q '[<>=]' ||
        die "not a comparison of numbers: $1"
    awk "BEGIN { exit !($1) }" || die "not true: $1"
}

# registered PROGRAM: everything that `list` knows, as lines of PROBLEM VARIANT EXACT.
registered() {
    listing=$("$1" list --format json) || die "$1 list failed"
    printf '%s\n' "$listing" |
        sed -n 's/.*"problem":"\([^"]*\)".*"variant":"\([^"]*\)".*"exact":\([a-z]*\).*/\1 \2 \3/p' |
        grep . || die "$1 lists no variants"
}

program_of() { if [ "$1" = omp ]; then echo parlab; else echo "parlab-$1"; fi; }

# rungs BACKEND PROBLEM: the variants that `--variant all` stands for, one a line.
rungs() {
    registered "$(program_of "$1")" | awk -v p="$2" '$1 == p && $2 != "student" { print $2 }' | grep . ||
        die "$1 has no ladder for $2"
}

# ladders BACKEND: the problems that have a tuned variant, which a user's own need not.
ladders() {
    registered "$(program_of "$1")" | awk '$2 == "tuned" { print $1 }' | grep . || die "$1 has no ladders"
}

# ran RUNS VERDICT VARIANT...: out has at least that many JSON lines of each, all with that verdict,
# which is a regular expression.
ran() {
    least=$1 verdicts=$2
    shift 2
    [ $# -gt 0 ] || die "no variants to look for"
    for rung; do
        lines=$(grep -cE "\"variant\":\"$rung\",.*\"check\":\"($verdicts)\"" out) || true
        [ "$lines" -ge "$least" ] || die "$rung has $lines runs that are $verdicts, not $least"
        counts "$lines" out "\"variant\":\"$rung\","
    done
}

# ladder_ran BACKEND PROBLEM RUNS: likewise for each rung; one that is not exact may be close.
ladder_ran() {
    registered "$(program_of "$1")" | grep "^$2 " | grep -v ' student ' >ladder || die "no ladder for $2"
    while read -r _ name exact; do
        if [ "$exact" = true ]; then ran "$3" identical "$name"; else ran "$3" 'identical|close' "$name"; fi
    done <ladder
}

isas() { parlab info | sed -n 's/^isas  *//p' | grep . || die "info lists no instruction sets"; }

# Sets $numpy to a Python that has it.
needs_numpy() {
    for numpy in "$python" python3; do
        if "$numpy" -c 'import numpy' 2>/dev/null; then return 0; fi
    done
    skip "no NumPy"
}

no_drafts() { [ -z "$(find . -name '.parlab-*')" ] || die "a draft was left behind"; }
