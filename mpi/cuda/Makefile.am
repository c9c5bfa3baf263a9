# The two runtimes without their choices of backend, and the rungs of cuda/ whose kernels are used.
MPI_CUDA_HOST := $(filter-out %/backend.o,$(MPI_RUNTIME)) \
    $(call objects,$(call find,mpi/cuda/runtime/*.c mpi/cuda/algorithms/*.c \
        cuda/runtime/gpu.c))
MPI_CUDA_KERNELS := $(call objects,$(call find,cuda/support/*.cu cuda/diffusion/*_naive.cu \
    cuda/jacobi/*_streaming.cu cuda/matmul/*_naive.cu cuda/matmul/*_registers.cu \
    $(foreach problem,diffusion jacobi matmul,cuda/$(problem)/*_tuned.cu)))
MPI_CUDA_RUNGS := $(call ladders,mpi/cuda,c)
MPI_CUDA_LADDERS := $(MPI_CUDA_RUNGS) $(call ladders,mpi/cuda,cu)
MPI_CUDA_PROBLEMS := $(call problems_of,mpi/cuda,$(MPI_CUDA_LADDERS))
mpi/cuda/registry.c: FORCE
	$(call write_registry,mpi-cuda,$(MPI_CUDA_PROBLEMS) $(MPI_CUDA_LADDERS))

# Without the two macros, mpi.h would bring C++ bindings that need a further library.
mpi/cuda/%.o: NVCC_MPI_FLAGS = $(MPI_CPPFLAGS) -DOMPI_SKIP_MPICXX -DMPICH_SKIP_MPICXX

if MPI_CUDA
bin_PROGRAMS += parlab-mpi-cuda
endif
MPI_CUDA_PARTS = $(MPI_CUDA_HOST) $(MPI_CUDA_KERNELS) \
    $(call objects,$(MPI_CUDA_LADDERS) mpi/cuda/registry.c) libharness.a
parlab_mpi_cuda_SOURCES =
parlab_mpi_cuda_LDADD = $(MPI_CUDA_PARTS) $(MPI_LIBS) $(CUDA_LIBS)
parlab_mpi_cuda_DEPENDENCIES = $(MPI_CUDA_PARTS)
