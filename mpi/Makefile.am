MPI_VARIANTS = \
    mpi/diffusion/01_naive.c \
    mpi/diffusion/02_overlap.c \
    mpi/diffusion/03_cartesian.c \
    mpi/diffusion/04_tuned.c \
    mpi/diffusion/student.c \
    mpi/jacobi/01_naive.c \
    mpi/jacobi/02_cartesian.c \
    mpi/jacobi/03_tuned.c \
    mpi/jacobi/student.c \
    mpi/sort/01_naive.c \
    mpi/sort/02_sample.c \
    mpi/sort/03_tuned.c \
    mpi/sort/student.c \
    mpi/matmul/01_naive.c \
    mpi/matmul/02_ring.c \
    mpi/matmul/03_tuned.c \
    mpi/matmul/student.c

MPI_PROBES = mpi/probes/pingpong.c mpi/probes/bcast.c

MPI_SUPPORT = mpi/datatype.c mpi/move.c mpi/order.c mpi/share.c
MPI_BACKEND = mpi/backend.c mpi/patience.c mpi/stopwatch.c mpi/world.c mpi/write.c $(MPI_SUPPORT)
if SIMGRID
MPI_BACKEND += mpi/simgrid/simulator.c
endif
EXTRA_DIST += mpi/simgrid/cluster.xml
noinst_HEADERS += mpi/call.h mpi/deep_halo.h mpi/halo.h mpi/move.h mpi/ranks.h mpi/world.h \
    mpi/diffusion/step_box.h mpi/jacobi/step_box.h mpi/sort/exchange.h mpi/sort/groups.h \
    mpi/sort/split.h mpi/matmul/shares.h

if MPI
bin_PROGRAMS += parlab-mpi
endif

parlab_mpi_SOURCES = $(MPI_BACKEND) $(MPI_VARIANTS) $(MPI_PROBES) mpi/halo.c $(KERNEL_FILES)
nodist_parlab_mpi_SOURCES = mpi/registry.c
parlab_mpi_LDADD = libdriver.a $(MPI_LIBS) $(PROGRAM_ENTRY)

mpi/registry.c: $(REGISTRY_INPUTS)
	$(WRITE_REGISTRY) $(MPI_VARIANTS) $(MPI_PROBES)
CLEANFILES += mpi/registry.c
