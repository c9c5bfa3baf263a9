CUDA_VARIANTS = \
    cuda/diffusion/01_copying.cu \
    cuda/diffusion/02_swapped.cu \
    cuda/diffusion/03_naive.cu \
    cuda/diffusion/04_shared.cu \
    cuda/diffusion/05_tuned.cu \
    cuda/diffusion/student.cu \
    cuda/jacobi/01_naive.cu \
    cuda/jacobi/02_shared.cu \
    cuda/jacobi/03_streaming.cu \
    cuda/jacobi/04_tuned.cu \
    cuda/jacobi/student.cu \
    cuda/sort/01_naive.cu \
    cuda/sort/02_shared.cu \
    cuda/sort/03_radix.cu \
    cuda/sort/04_tuned.cu \
    cuda/sort/student.cu \
    cuda/sort/peer-cub.cu \
    cuda/matmul/01_swapped.cu \
    cuda/matmul/02_naive.cu \
    cuda/matmul/03_shared.cu \
    cuda/matmul/04_registers.cu \
    cuda/matmul/05_tuned.cu \
    cuda/matmul/student.cu
if CUBLAS
CUDA_VARIANTS += cuda/matmul/peer-cublas.cu
endif

CUDA_PROBES = cuda/probes/geometry.cu cuda/probes/coherence.cu cuda/probes/occupancy.c \
    cuda/probes/reverse.cu cuda/probes/transfer.cu cuda/probes/bandwidth.cu cuda/probes/peak.cu

noinst_HEADERS += cuda/probes/gpu.cuh cuda/probes/kernels.h \
    cuda/async_copy.cuh cuda/errors.h cuda/launch.cuh cuda/mma.cuh cuda/diffusion/naive.cuh \
    cuda/difference.h cuda/jacobi/grid.cuh cuda/jacobi/wavefront.cuh \
    cuda/sort/bitonic.cuh cuda/sort/finish.cuh cuda/sort/merge.cuh cuda/sort/ordered.cuh \
    cuda/sort/partition.cuh cuda/sort/sample.cuh cuda/sort/splitters.cuh cuda/sort/tally.cuh \
    cuda/matmul/pipeline.cuh cuda/matmul/registers.cuh cuda/matmul/stage.cuh

if CUDA
bin_PROGRAMS += parlab-cuda
endif

CUDA_BACKEND = cuda/backend.c cuda/difference.cu
parlab_cuda_SOURCES = $(CUDA_BACKEND) $(CUDA_VARIANTS) $(CUDA_PROBES) cuda/probes/kernels.c
nodist_parlab_cuda_SOURCES = cuda/registry.c
parlab_cuda_LDADD = libdriver.a $(CUDA_LIBS)

cuda/registry.c: $(REGISTRY_INPUTS)
	$(WRITE_REGISTRY) $(CUDA_VARIANTS) $(CUDA_PROBES)
CLEANFILES += cuda/registry.c

# -ftz=false comes last, to keep subnormals even under --use_fast_math.
AM_V_NVCC = $(AM_V_NVCC_$(V))
AM_V_NVCC_ = $(AM_V_NVCC_$(AM_DEFAULT_VERBOSITY))
AM_V_NVCC_0 = @echo "  NVCC    " $@;
SUFFIXES = .cu
.cu.o:
	$(AM_V_NVCC)$(MKDIR_P) $(@D) && $(NVCC) -std=c++17 $(PROJECT_INCLUDES) $(CUDA_ARCH_FLAGS) \
	    $(CUDA_WERROR) -Xcompiler -fPIC,-Wall $(NVCCFLAGS) -ftz=false \
	    -MMD -MP -MF $(@:.o=.d) -MT $@ -c -o $@ $<

CUDA_HEADER_LISTS = $(wildcard cuda/*.d cuda/*/*.d tests/*/*.d)
-include $(CUDA_HEADER_LISTS)
CLEANFILES += $(CUDA_HEADER_LISTS)
