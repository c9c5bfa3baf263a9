# shellcheck shell=sh disable=SC2154 # bench.sh sets the variables
# Whole calls of the libraries on random shapes and keys, beside their peers. SEED draws other cases.

# shapes_of PROBLEM THREADS CASES LEAST-MEAN
shapes_of() {
    name="$1 $backend, $3 shapes"
    [ "$backend" = cuda ] || name="$name, threads $2"
    echo "$name"
    "bench/bin/shapes-$backend" "$1" "$2" "${SEED:-100}" "$3" >"$latest"
    cat "$latest" >>"$records"
    rates library '' ratio >"$work/ratios"
    target "$name: mean / peer" "$(awk '{ sum += log($1) } END { print exp(sum / NR) }' "$work/ratios")" 1 "$4"
    target "$name: median / peer" "$(rate library '' ratio)" 1
    target "$name: worst / peer" "$(head -n 1 "$work/ratios")" 1 0.9
    sed -n '$s/.*"peer":"\([^"]*\)".*/  (\1)/p' "$latest" >>"$work/summary"
}

# shapes_on THREADS...
shapes_on() {
    if [ ! -x "bench/bin/shapes-$backend" ]; then
        echo "(shapes on $backend are left out: this build lacks their peers; see docs/building.md)"
        return
    fi
    for threads; do
        shapes_of matmul "$threads" 300 1.15
        shapes_of sort "$threads" 135 1.5
    done
    "${PYTHON:-${python:-python3}}" "$srcdir/bench/shapes/picture.py" "$records" shapes.png ||
        echo "(shapes.png is left out: it needs a Python that has matplotlib)"
}

# shellcheck disable=SC2046 # one word for each number
shapes_omp() { shapes_on $(printf '%s\n' 1 "$cores" | sort -nu); }
shapes_mpi() { :; }
shapes_cuda() { shapes_on 1; }
