# One Makefile builds everything; each directory's Makefile.am is included here.
ACLOCAL_AMFLAGS = -I m4

PROJECT_INCLUDES = -I$(srcdir)/common -I$(srcdir)/common/include -I$(srcdir)/omp -I$(srcdir)/mpi \
    -I$(srcdir)/cuda
AM_CPPFLAGS = -D_GNU_SOURCE $(PROJECT_INCLUDES) $(MPI_CPPFLAGS) $(CUDA_CPPFLAGS) $(PEER_CPPFLAGS)
AM_CFLAGS = $(PROJECT_CFLAGS) $(OPENMP_CFLAGS)
AM_CXXFLAGS = -std=c++17 -DNDEBUG $(OPENMP_CFLAGS)
AM_LDFLAGS =
ARFLAGS = cr
# Automake's own command ends with CFLAGS, and the exactness flags must have the last word. Targets
# with flags of their own would bypass this line, so there are none.
COMPILE = $(CC) $(DEFS) $(DEFAULT_INCLUDES) $(AM_CPPFLAGS) $(CPPFLAGS) $(AM_CFLAGS) $(CFLAGS) \
    $(EXACT_CFLAGS)

manualdir = $(docdir)/docs

bin_PROGRAMS =
check_PROGRAMS =
CLEANFILES =
dist_doc_DATA = README.md LICENSE
dist_manual_DATA = docs/architecture.md docs/building.md docs/command-line.md docs/course.md \
    docs/diffusion.md docs/jacobi.md docs/learners.md docs/library.md docs/matmul.md \
    docs/performance.md docs/probes.md docs/records.md docs/simulation.md docs/sort.md \
    docs/instructors.md docs/testing.md
imagedir = $(manualdir)/images
dist_image_DATA = docs/images/ink.gif docs/images/ladders.png
dist_man_MANS = docs/man/parlab.1 docs/man/parlab-mpi.1 docs/man/parlab-cuda.1 docs/man/parlab-course.1
EXTRA_DIST = bootstrap scripts/registry.sh scripts/launch.sh scripts/profile.sh
noinst_DATA = scripts/config.sh

# $(WRITE_REGISTRY) FILES... writes the table of those variants.
WRITE_REGISTRY = $(AM_V_GEN)$(MKDIR_P) $(@D) && $(SHELL) $(srcdir)/scripts/registry.sh $@
REGISTRY_INPUTS = Makefile scripts/registry.sh

include common/Makefile.am
include omp/Makefile.am
include mpi/Makefile.am
include cuda/Makefile.am
include library.am
include bench/Makefile.am
include reports/Makefile.am
include reports/examples/Makefile.am
include reports/handout/Makefile.am
include tests/Makefile.am

.PHONY: profile
profile: all
	@$(SHELL) $(srcdir)/scripts/profile.sh

# A tarball needs only a compiler and make, so it gets the generated script.
dist-hook:
	if test -f $(srcdir)/configure.full; then \
	    rm -f $(distdir)/configure && cp $(srcdir)/configure.full $(distdir)/configure; fi
