#!/bin/sh
# `make installcheck`: builds each installed example through pkg-config, and runs it.
# Usage: installed.sh BINDIR PKGCONFIGDIR EXAMPLEDIR
set -eu
# shellcheck source=scripts/config.sh.in
. ./scripts/config.sh
bindir=$1 examples=$3
export PKG_CONFIG_PATH="$2"
work=$(mktemp -d "$builddir/installcheck.XXXXXX")
trap 'rm -rf "$work"' EXIT

# example BACKEND PACKAGE SOURCE [LAUNCHER...]
example() {
    backend=$1 package=$2 source=$3
    shift 3
    "$bindir/$package" --version
    # shellcheck disable=SC2046,SC2086 # lists of flags
    $CC -o "$work/example" "$examples/$source" $(${PKG_CONFIG:-pkg-config} --cflags --libs "$package")
    if [ "$backend" != omp ] && [ -n "$(why_not "$backend")" ]; then
        echo "$source: built, but not run: $(why_not "$backend")"
        case ,${PARLAB_REQUIRE:-}, in *,"$backend",*) return 1 ;; *) return 0 ;; esac
    fi
    printed=$("$@" "$work/example")
    echo "$source: $printed"
    [ "$printed" = "centre 0.007898, total 1.0000" ]
}

example omp parlab diffusion.c
[ "$have_mpi" = no ] || example mpi parlab-mpi diffusion_mpi.c launch 3
[ "$have_cuda" = no ] || example cuda parlab-cuda diffusion_cuda.c
