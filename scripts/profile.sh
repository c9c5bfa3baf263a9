#!/bin/sh
# `make profile [PROBLEM=diffusion] [VARIANT=naive,swapped] [ARGS="--size 4096"]`: each variant's first
# launches under Nsight Compute. NCU names the profiler, and LAUNCHES says how many.
set -eu
# shellcheck source=scripts/config.sh.in
. ./scripts/config.sh
export LC_ALL=C

give_up() {
    echo "make profile: $*" >&2
    exit 1
}

: "${NCU:=ncu}" "${PROBLEM:=diffusion}" "${VARIANT:=tuned}" "${LAUNCHES:=1}"
[ "$have_cuda" = yes ] || give_up "this tree was built without CUDA"
command -v "$NCU" >/dev/null || give_up "there is no $NCU: install or load Nsight Compute, or set NCU"
work=$(mktemp -d "$builddir/profile.XXXXXX")
trap 'rm -rf "$work"' EXIT

time=gpu__time_duration.sum
loads=l1tex__average_t_sectors_per_request_pipe_lsu_mem_global_op_ld.ratio
stores=l1tex__average_t_sectors_per_request_pipe_lsu_mem_global_op_st.ratio
memory=dram__bytes.sum.per_second
peak=dram__throughput.avg.pct_of_peak_sustained_elapsed
occupancy=sm__warps_active.avg.pct_of_peak_sustained_active

for variant in $(echo "$VARIANT" | tr , ' '); do
    # shellcheck disable=SC2086 # ARGS is several words
    if ! "$NCU" --clock-control none --nvtx --nvtx-include run/ --launch-count "$LAUNCHES" \
        --metrics $time,$loads,$stores,$memory,$peak,$occupancy --csv --print-units base --log-file "$work/log" \
        ./parlab-cuda "$PROBLEM" --variant "$variant" --repeat 1 --check off ${ARGS:-} >"$work/out" 2>&1 ||
        ! grep -q $time "$work/log"; then
        cat "$work/out" "$work/log" >&2 || true
        give_up "the profiler measured no kernel of $variant; it may need permission to read the GPU's counters"
    fi
    # The log has a heading, and then a line for each launch and metric.
    awk -F '","' -v variant="$variant" -v names="$time $loads $stores $memory $peak $occupancy" '
        { gsub(/^"|",?$/, "") }
        $1 == "ID" { for (i = 1; i <= NF; i++) column[$i] = i }
        $1 ~ /^[0-9]+$/ {
            kernel[$1] = $column["Kernel Name"]
            number = $column["Metric Value"]
            gsub(/,/, "", number)
            value[$1, $column["Metric Name"]] = number
        }
        END {
            split(names, name, " ")
            for (id = 0; id in kernel; id++) {
                sub(/\(.*/, "", kernel[id])
                sub(/^void /, "", kernel[id])
                printf "%-10s %10.1f %7.1f %7.1f %8.0f %7.0f%% %9.0f%%  %s\n", variant, value[id, name[1]] / 1e3,
                    value[id, name[2]], value[id, name[3]], value[id, name[4]] / 1e9, value[id, name[5]],
                    value[id, name[6]], kernel[id]
            }
        }' "$work/log" >>"$work/table"
done
echo "                 time sectors/request   memory       of   achieved"
echo "variant            us    load   store     GB/s     peak  occupancy  kernel"
cat "$work/table"
