CUDA_PEERS = cuda/sort/peer-cub.cu
if CUBLAS
CUDA_PEERS += cuda/matmul/peer-cublas.cu
endif

# The material point method shares its formulas with the CPU, so they must round as written.
AS_WRITTEN = -fmad=false -prec-div=true
cuda/mpm%.o: EXACT_NVCCFLAGS = $(AS_WRITTEN)
cuda/library/mpm.o cuda/library/mpm3d.o: EXACT_NVCCFLAGS = $(AS_WRITTEN)

CUDA_RUNTIME := $(call objects,$(call find,cuda/runtime/*.c cuda/support/*.cu))
CUDA_FREESTYLE := $(call freestyle,cuda)
CUDA_REGISTERED = $(call ladders,cuda,cu) $(CUDA_FREESTYLE) \
    $(call find,$(CUDA_PEERS) cuda/probes/*.cu cuda/probes/*.c)
cuda/registry.c: $(call objects,$(CUDA_FREESTYLE)) FORCE
	$(call write_registry,cuda,$(BUILT_IN_PROBLEMS) $(CUDA_REGISTERED))

if CUDA
bin_PROGRAMS += parlab-cuda
endif
CUDA_PARTS = $(CUDA_RUNTIME) \
    $(call objects,$(CUDA_REGISTERED) $(call find,cuda/probes/*/*.c) cuda/registry.c) libharness.a
parlab_cuda_SOURCES =
parlab_cuda_LDADD = $(CUDA_PARTS) $(CUDA_LIBS)
parlab_cuda_DEPENDENCIES = $(CUDA_PARTS)
