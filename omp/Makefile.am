OMP_VARIANTS = \
    omp/diffusion/01_naive.c \
    omp/diffusion/02_simd.c \
    omp/diffusion/03_tuned.c \
    omp/diffusion/student.c \
    omp/jacobi/01_naive.c \
    omp/jacobi/02_simd.c \
    omp/jacobi/03_tiled.c \
    omp/jacobi/04_tuned.c \
    omp/jacobi/student.c \
    omp/sort/01_naive.c \
    omp/sort/02_merge.c \
    omp/sort/03_sample.c \
    omp/sort/04_tuned.c \
    omp/sort/student.c \
    omp/matmul/01_naive.c \
    omp/matmul/02_blocked.c \
    omp/matmul/03_tuned.c \
    omp/matmul/student.c

OMP_PROBES = omp/probes/bandwidth.c omp/probes/peak.c
noinst_HEADERS += omp/probes/teams.h

PARLAB_VARIANTS = $(REFERENCES)
bin_PROGRAMS += parlab
parlab_SOURCES = omp/backend.c $(PARLAB_VARIANTS) $(OMP_PROBES)
if OPENMP
PARLAB_VARIANTS += $(OMP_VARIANTS)
parlab_SOURCES += $(KERNEL_FILES)
endif
nodist_parlab_SOURCES = omp/registry.c
parlab_LDADD = libdriver.a

# The peers have an archive of their own, so that their C++ does not decide how parlab is linked.
PEER_VARIANTS =
libpeers_a_SOURCES = $(PEER_VARIANTS)
if PEERS
noinst_LIBRARIES += libpeers.a
parlab_LDADD += libpeers.a $(PEER_LIBS)
PEER_VARIANTS += omp/sort/peer-qsort.c
endif
if PEER_VQSORT
PEER_VARIANTS += omp/sort/peer-vqsort.cc
endif
if PEER_IPS4O
PEER_VARIANTS += omp/sort/peer-ips4o.cc
endif
if PEER_OPENBLAS
PEER_VARIANTS += omp/matmul/peer-openblas.c
endif

omp/registry.c: $(REGISTRY_INPUTS)
	$(WRITE_REGISTRY) $(PARLAB_VARIANTS) $(PEER_VARIANTS) $(OMP_PROBES)
CLEANFILES += omp/registry.c
