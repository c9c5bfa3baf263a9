#!/bin/sh
# `make installcheck`: each installed command does its main job, and each example builds and runs.
# Usage: installed.sh BINDIR PKGCONFIGDIR EXAMPLEDIR MAN1DIR [DESTDIR]
set -eu
# shellcheck source=scripts/config.sh.in
. ./scripts/config.sh
bindir=$1 examples=$3 manuals=$4 destdir=${5:-}
export PKG_CONFIG_PATH="$2"
work=$(mktemp -d "$builddir/installcheck.XXXXXX")
trap 'rm -rf "$work"' EXIT

# configured PACKAGE VARIABLE: that folder, under DESTDIR.
configured() { echo "$destdir$(${PKG_CONFIG:-pkg-config} --variable="$2" "$1")"; }
libdir=$(configured parlab libdir)

flags() {
    ${PKG_CONFIG:-pkg-config} --cflags --libs "$1" --define-variable=libdir="$libdir" \
        --define-variable=includedir="$(configured "$1" includedir)"
}

# The examples' own CMake project, once with each kind of library.
if command -v cmake >/dev/null; then
    for static in OFF ON; do
        cmake -S "$examples" -B "$work/cmake" -DCMAKE_PREFIX_PATH="$libdir/.." -Dparlab_USE_STATIC_LIBS=$static \
            -DCMAKE_RUNTIME_OUTPUT_DIRECTORY="$work/static-$static" >/dev/null
        MAKEFLAGS='' cmake --build "$work/cmake" >/dev/null
    done
else
    echo "no cmake, so its package file is not tried"
fi

# uses_shared PROGRAM PACKAGE: if this build has that library, the program asks for it by its
# version, and it exports all of its header's functions, and only parlab_*.
uses_shared() {
    [ -n "$(find "$builddir" -maxdepth 1 -name "lib$2.so.*")" ] || return 0
    readelf -d "$1" | grep -qF "[lib$2.so.0]"
    nm -D --defined-only "$libdir/lib$2.so.0" >"$work/exported"
    grep -q ' parlab_status_text$' "$work/exported"
    header=$(configured "$2" includedir)/$(echo "$2" | tr - _).h
    sed -n 's/^[a-z].*[ *]\(parlab_[a-z0-9_]*\)(.*/\1/p' "$header" | grep . >"$work/declared"
    while read -r function; do
        grep -q " $function\$" "$work/exported" || { echo "lib$2.so lacks $function" && return 1; }
    done <"$work/declared"
    if grep -v ' parlab_' "$work/exported"; then return 1; fi
}

# example BACKEND PACKAGE NAME [LAUNCHER...]
example() {
    backend=$1 package=$2 name=$3
    shift 3
    "$bindir/$package" --version
    [ -s "$manuals/$package.1" ]
    mkdir -p "$work/pkg-config"
    # shellcheck disable=SC2046,SC2086 # lists of flags
    ${CC:-cc} -o "$work/pkg-config/$name" "$examples/$name.c" $(flags "$package")
    for program in "$work"/*/"$name"; do
        case $program in
        */static-ON/*) if readelf -d "$program" | grep -F '[libparlab'; then return 1; fi ;;
        *) uses_shared "$program" "$package" ;;
        esac
    done
    reason=$(why_not "$backend")
    if [ "$backend" != omp ] && [ -n "$reason" ]; then
        echo "$name: built, but not run: $reason"
        case ,$(echo "${PARLAB_REQUIRE:-}" | tr ' A-Z' ',a-z'), in *,"$backend",*) return 1 ;; *) return 0 ;; esac
    fi
    "$@" "$bindir/$package" diffusion --size 99 --init random >"$work/table"
    grep identical "$work/table"
    for program in "$work"/*/"$name"; do
        printed=$("$@" "$program")
        echo "${program#"$work"/}: $printed"
        [ "$printed" = "centre 0.007898, total 1.0000" ]
    done
}

example omp parlab diffusion
[ "$have_mpi" = no ] || example mpi parlab-mpi diffusion_mpi launch 3
[ "$have_cuda" = no ] || example cuda parlab-cuda diffusion_cuda
[ "$have_mpi_cuda" = no ] || example mpi-cuda parlab-mpi-cuda diffusion_mpi_cuda launch 3

# documented PAGE WORD...
documented() {
    page=$1
    shift
    [ $# -gt 5 ]
    missing=''
    for word; do
        sed 's/[\]f[BIPR]/ /g; s/[\]//g' "$manuals/$page" | grep -qwF -- "$word" || missing="$missing $word"
    done
    [ -z "$missing" ] || { echo "$page lacks$missing" && exit 1; }
}

# shellcheck disable=SC2046 # lists of words
documented parlab.1 $("$bindir/parlab" jacobi --help | grep -oE -- '^  --[a-z-]+')
if [ "$python" = no ] || [ "$have_openmp" = no ]; then exit 0; fi
# Under DESTDIR, the command is not yet where it will look for its parts.
[ -z "$destdir" ] || exit 0
# shellcheck disable=SC2046
documented parlab-course.1 $("$bindir/parlab-course" --help | grep -oE '^    [a-z]+')
cd "$work"
OMP_WAIT_POLICY=passive "$bindir/parlab-course" measure O1 --quick 2>log || { cat log && exit 1; }
"$bindir/parlab-course" report O1 2>log || grep "is missing" log
grep -q "Rate against size" work/O1/report.html
echo "parlab-course: measured and reported"
