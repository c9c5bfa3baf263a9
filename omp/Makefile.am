OMP_VARIANTS = \
    omp/diffusion/01_naive.c \
    omp/diffusion/02_simd.c \
    omp/diffusion/03_tuned.c \
    omp/diffusion/student.c \
    omp/jacobi/01_naive.c \
    omp/jacobi/02_simd.c \
    omp/jacobi/03_tiled.c \
    omp/jacobi/04_tuned.c \
    omp/jacobi/student.c

PARLAB_VARIANTS = $(REFERENCES)
bin_PROGRAMS += parlab
parlab_SOURCES = omp/backend.c $(PARLAB_VARIANTS)
if OPENMP
PARLAB_VARIANTS += $(OMP_VARIANTS)
parlab_SOURCES += $(KERNEL_FILES)
endif
nodist_parlab_SOURCES = omp/registry.c
parlab_LDADD = libdriver.a

omp/registry.c: $(REGISTRY_INPUTS)
	$(WRITE_REGISTRY) $(PARLAB_VARIANTS)
CLEANFILES += omp/registry.c

# Without OpenMP the library still has the tuned kernels, on one thread.
lib_LIBRARIES += libparlab.a
libparlab_a_SOURCES = omp/library.c $(CORE_FILES) $(KERNEL_FILES) \
    omp/diffusion/03_tuned.c omp/jacobi/04_tuned.c
include_HEADERS += common/include/parlab.h
pkgconfig_DATA += omp/parlab.pc
