EXTRA_DIST += scripts/demo.sh bench/bench.sh bench/stencils.sh bench/sort.sh bench/matmul.sh \
    bench/mpm.sh bench/devito_stencil.py bench/taichi_mpm.py bench/calls.sh $(call find,bench/calls/*.h) \
    bench/shapes.sh bench/checking.sh bench/many_gpus.sh bench/shapes/picture.py

EXTRA_PROGRAMS = bench/bin/calls-omp bench/bin/calls-mpi bench/bin/calls-cuda bench/bin/shapes-cuda
CLEANFILES += $(EXTRA_PROGRAMS)
bench_bin_calls_omp_SOURCES = bench/calls/omp.c
bench_bin_calls_omp_LDADD = libparlab.a
bench_bin_calls_mpi_SOURCES = bench/calls/mpi.c
bench_bin_calls_mpi_LDADD = libparlab-mpi.a $(MPI_LIBS)
bench_bin_calls_cuda_SOURCES = bench/calls/cuda.c
bench_bin_calls_cuda_LDADD = libparlab-cuda.a $(CUDA_LIBS)
BENCH_HELPERS = bench/bin/calls-omp$(EXEEXT)
if MPI
BENCH_HELPERS += bench/bin/calls-mpi$(EXEEXT)
endif
if CUDA
BENCH_HELPERS += bench/bin/calls-cuda$(EXEEXT)
endif

SHAPES = $(call objects,$(call find,bench/shapes/*.c))
SHAPES_OMP = $(SHAPES) bench/shapes/cpu.o libparlab.a libharness.a
bench_bin_shapes_omp_SOURCES =
bench_bin_shapes_omp_LDADD = $(SHAPES_OMP) $(PEER_LIBS) -lopenblas
bench_bin_shapes_omp_DEPENDENCIES = $(SHAPES_OMP)
if PEER_VQSORT
if PEER_OPENBLAS
check_PROGRAMS += bench/bin/shapes-omp
BENCH_HELPERS += bench/bin/shapes-omp$(EXEEXT)
endif
endif
SHAPES_CUDA = $(SHAPES) bench/shapes/gpu.o libparlab-cuda.a libharness.a
bench_bin_shapes_cuda_SOURCES =
bench_bin_shapes_cuda_LDADD = $(SHAPES_CUDA) $(CUDA_LIBS) -lcublas
bench_bin_shapes_cuda_DEPENDENCIES = $(SHAPES_CUDA)
if CUBLAS
BENCH_HELPERS += bench/bin/shapes-cuda$(EXEEXT)
endif

.PHONY: demo bench
demo: all
	@$(SHELL) $(srcdir)/scripts/demo.sh
# `all` runs a make of its own. Beside it, this one would build the same libraries at the same time.
bench: all
	@$(MAKE) $(AM_MAKEFLAGS) $(BENCH_HELPERS)
	@$(SHELL) $(srcdir)/bench/bench.sh $(BENCH)
