# What the libraries and the programs both use.
CORE_FILES = common/core/array.c common/core/isa.c common/core/library.c common/core/memory.c \
    common/problems/sort/nans.c

# Serial tile kernels and their scheduling, for the tuned OpenMP and MPI variants.
KERNEL_FILES = \
    common/kernels/stream.c \
    common/kernels/tiling.c \
    common/kernels/diffusion_tiling.c \
    common/kernels/diffusion_portable.c \
    common/kernels/diffusion_neon.c \
    common/kernels/diffusion_avx2.c \
    common/kernels/diffusion_avx512.c \
    common/kernels/jacobi_tiling.c \
    common/kernels/jacobi_portable.c \
    common/kernels/jacobi_neon.c \
    common/kernels/jacobi_avx2.c \
    common/kernels/jacobi_avx512.c \
    common/kernels/sorter.c \
    common/kernels/sort_portable.c \
    common/kernels/sort_neon.c \
    common/kernels/sort_avx2.c \
    common/kernels/sort_avx512.c \
    common/kernels/gemm.c \
    common/kernels/gemm_portable.c \
    common/kernels/gemm_neon.c \
    common/kernels/gemm_avx2.c \
    common/kernels/gemm_avx512.c

REFERENCES = \
    common/problems/diffusion/reference.c \
    common/problems/jacobi/reference.c \
    common/problems/sort/reference.c \
    common/problems/matmul/reference.c

PROBLEM_FILES = \
    common/problems/diffusion/problem.c \
    common/problems/jacobi/problem.c \
    common/problems/sort/problem.c \
    common/problems/sort/inputs.c \
    common/problems/sort/check.c \
    common/problems/matmul/problem.c \
    common/problems/matmul/check.c \
    common/problems/matmul/freivalds.c \
    common/problems/stencil_change.c \
    common/problems/stencil_check.c \
    common/problems/stencil_input.c \
    common/problems/stencil_plan.c \
    common/problems/stencil_scan.c \
    common/problems/stencil_window.c

noinst_LIBRARIES = libdriver.a
libdriver_a_SOURCES = $(CORE_FILES) $(PROBLEM_FILES) \
    common/driver/command_about.c common/driver/command_check.c common/driver/command_probe.c \
    common/driver/command_run.c common/driver/cpu_name.c common/driver/job.c \
    common/driver/job_data.c common/driver/job_knobs.c common/driver/job_memory.c \
    common/driver/job_run.c common/driver/job_size.c common/driver/job_steps.c \
    common/driver/label.c common/driver/last_words.c common/driver/launcher.c \
    common/driver/machine.c common/driver/main.c common/driver/number.c \
    common/driver/option_table.c common/driver/options.c common/driver/progress.c \
    common/driver/quote.c common/driver/record.c common/driver/record_output.c \
    common/driver/registry.c common/driver/status.c common/driver/sweep.c common/driver/table.c \
    common/driver/team.c common/driver/value.c common/driver/writer.c common/io/draft.c \
    common/io/npy_header.c common/io/npy_read.c common/probes/analysis.c common/probes/measuring.c \
    common/probes/report.c common/probes/residency.c

noinst_HEADERS = common/include/parlab.h \
    common/core/array.h common/core/box.h common/core/fpmode.h common/core/isa.h \
    common/core/library.h common/core/memory.h common/core/task.h common/core/threads.h \
    common/driver/backend.h common/driver/commands.h common/driver/cpu_name.h common/driver/job.h \
    common/driver/label.h common/driver/last_words.h common/driver/machine.h \
    common/driver/number.h common/driver/options.h common/driver/progress.h common/driver/quote.h \
    common/driver/record.h common/driver/registry.h common/driver/status.h common/driver/sweep.h \
    common/driver/table.h common/driver/team.h common/driver/value.h common/driver/writer.h \
    common/io/draft.h common/io/npy.h common/kernels/diffusion_tile.h \
    common/kernels/diffusion_tiling.h common/kernels/folded_row.h common/kernels/gemm.h \
    common/kernels/gemm_tile.h common/kernels/jacobi_tile.h common/kernels/jacobi_tiling.h \
    common/kernels/keys_avx2.h common/kernels/keys_avx512.h common/kernels/keys_neon.h \
    common/kernels/keys_order.h common/kernels/keys_portable.h common/kernels/sample_place.h \
    common/kernels/simd.h \
    common/kernels/simd_avx2.h common/kernels/simd_avx512.h common/kernels/simd_neon.h \
    common/kernels/simd_portable.h common/kernels/sort_network.h common/kernels/sort_partition.h \
    common/kernels/sort_serial.h common/kernels/sorter.h common/kernels/stream.h \
    common/kernels/tile.h common/kernels/tiling.h common/probes/analysis.h common/probes/pattern.h \
    common/probes/probe.h common/probes/residency.h common/problems/diffusion/diffusion.h \
    common/problems/jacobi/jacobi.h common/problems/matmul/check.h \
    common/problems/matmul/checker.h common/problems/matmul/matmul.h common/problems/problem.h \
    common/problems/random.h common/problems/sort/parts.h common/problems/sort/quicksort.h \
    common/problems/sort/sort.h common/problems/stencil.h common/problems/stencil_checker.h \
    common/problems/stencil_problem.h
