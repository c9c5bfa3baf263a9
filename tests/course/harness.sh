# shellcheck shell=sh disable=SC2154,SC2034 # config.sh sets some variables; tests use others
# What the tests of parlab-course add to tests/harness.sh.

unset PYTHON PARLAB_ASSIGNMENTS LOADEDMODULES SLURM_JOB_ID PBS_NODEFILE PE_HOSTFILE JOB_ID
unset MAKEFLAGS MAKELEVEL MFLAGS TESTS TEST_SUITE_LOG
examples=$srcdir/reports/examples
tiny=$srcdir/tests/course/tiny.ini
jobs=-j$(usable_cpus)

# lacking REASON: skips the case, or fails it if PARLAB_REQUIRE has `course`.
lacking() {
    case ,${PARLAB_REQUIRE:-}, in *,course,*) die "PARLAB_REQUIRE has course, but: $*" ;; esac
    skip "$@"
}

needs_python() {
    [ "$python" != no ] || skip "no Python 3.9"
    [ -z "$EMULATOR" ] || skip "parlab-course does not start an emulator"
}

needs_tools() {
    needs_python
    for tool; do
        command -v "$tool" >/dev/null || "$python" -c "import $tool" 2>/dev/null || lacking "no $tool"
    done
}

needs_renderer() { needs_tools matplotlib weasyprint pandoc pdftotext; }

# records FILE 'PYTHON': runs that with the file's records in `rs`, and writes them back.
records() {
    "$python" - "$1" "$2" <<'END' || die "in $1: $2"
import json, sys
rs = [json.loads(line) for line in open(sys.argv[1])]
exec(sys.argv[2])
open(sys.argv[1], "w").writelines(json.dumps(r, separators=(",", ":")) + "\n" for r in rs)
END
}

# example ID DIRECTORY: a copy of a worked example.
example() {
    cp -R "$examples/$1" "$2"
    chmod -R u+w "$2"
}

# pdf_text DIRECTORY: writes its report's words to the file `text`, on one line.
pdf_text() { pdftotext -enc UTF-8 "$1/report.pdf" - | tr '\n' ' ' >text; }
pages() { pdfinfo "$1/report.pdf" | sed -n 's/^Pages: *//p'; }

# A Python that has only its standard library.
bare_python() {
    printf '#!/bin/sh\nexec "%s" -S "$@"\n' "$python" >bare-python
    chmod +x bare-python
    echo "$PWD/bare-python"
}
