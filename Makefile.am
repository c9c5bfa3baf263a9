# One Makefile builds everything; each directory's Makefile.am is included here. There are no lists
# of sources: a file is built because of where it is. So a handout only has to leave files out.
ACLOCAL_AMFLAGS = -I m4

# $(call find,PATTERN...): the matching sources, in the patterns' order. $(call objects,SOURCE...).
find = $(patsubst $(srcdir)/%,%,$(foreach pattern,$1,$(sort $(wildcard $(srcdir)/$(pattern)))))
objects = $(addsuffix .o,$(basename $1))
# $(call ladders,BACKEND,SUFFIX): that backend's rungs, and then its student files.
ladders = $(call find,$1/*/[0-9]*_*.$2 $1/*/student.$2)
# $(call problems_of,BACKEND,SOURCE...): the built-in problems that those variants solve.
problems_of = $(filter $(patsubst $1/%/,common/problems/%/problem.c,$(dir $2)),$(BUILT_IN_PROBLEMS))
# $(call freestyle,BACKEND): the problems in freestyle/ that belong in that backend's program.
freestyle = $(shell $(SHELL) $(srcdir)/scripts/freestyle.sh $(srcdir) $1)

PROJECT_INCLUDES = -I$(srcdir)/common -I$(srcdir)/common/include -I$(srcdir)/omp -I$(srcdir)/mpi \
    -I$(srcdir)/cuda -I$(srcdir)/acc -I$(srcdir)/freestyle
AM_CPPFLAGS = -D_GNU_SOURCE $(PROJECT_INCLUDES) $(MPI_CPPFLAGS) $(CUDA_CPPFLAGS) $(PEER_CPPFLAGS)
AM_CFLAGS = $(PROJECT_CFLAGS) $(OPENMP_CFLAGS)
AM_LDFLAGS =
ARFLAGS = cr
# Automake's own command ends with CFLAGS, and the exactness flags must have the last word. Targets
# with flags of their own would bypass this line, so there are none. The filter is for a standard
# older than C11 in `make CFLAGS=...`, which configure never sees.
COMPILE = $(CC) $(DEFS) $(DEFAULT_INCLUDES) $(AM_CPPFLAGS) $(CPPFLAGS) $(AM_CFLAGS) \
    $(filter-out -ansi -std=%89 -std=%90 -std=%99,$(CFLAGS)) $(EXACT_CFLAGS)

# $(call announce,TOOL) starts a recipe.
announce = $(if $(AM_V_at),@echo "  $1" $@;)$(MKDIR_P) $(@D) &&
DEPENDENCY_FLAGS = -MMD -MP -MF $*.c.d
%.o: %.c
	$(call announce,CC      )$(COMPILE) $(DEPENDENCY_FLAGS) -c -o $@ $<
%.o: %.cc
	$(call announce,CXX     )$(CXX) $(AM_CPPFLAGS) $(CPPFLAGS) -std=c++17 -DNDEBUG $(OPENMP_CFLAGS) \
	    $(CXXFLAGS) -MMD -MP -MF $*.cc.d -c -o $@ $<
# -ftz=false comes last, to keep subnormals even under --use_fast_math.
%.o: %.cu
	$(call announce,NVCC    )$(NVCC) -std=c++17 $(PROJECT_INCLUDES) $(CUDA_ARCH_FLAGS) $(CUDA_WERROR) \
	    $(NVCC_MPI_FLAGS) -Xcompiler -fPIC,-Wall $(NVCCFLAGS) -ftz=false $(EXACT_NVCCFLAGS) \
	    -MMD -MP -MF $*.cu.d -MT $@ -c -o $@ $<

# $(call write_registry,BACKEND,SOURCE...) runs at every make, since a file may have come or gone. It
# touches the registry only if that changes.
write_registry = @$(MKDIR_P) $(@D) && NM='$(NM)' $(SHELL) $(srcdir)/scripts/registry.sh $@ $1 $2
.PHONY: FORCE

REGISTRIES = $(foreach backend,omp mpi cuda acc,$(backend)/registry.c tests/$(backend)-registry.c) \
    mpi/cuda/registry.c tests/mpi-cuda-registry.c
FREESTYLE_EXAMPLES = $(call find,examples/freestyle/*.c examples/freestyle/*.cu)
SOURCE_FOLDERS = common/* common/*/* omp/* mpi mpi/* mpi/cuda/* cuda cuda/* cuda/probes/* acc acc/* \
    tests tests/mock tests/unit tests/wrong tests/fuzz tests/freestyle tests/freestyle/*/* bench/shapes
SOURCE_FILES := $(filter-out $(REGISTRIES),$(call find,$(foreach folder,$(SOURCE_FOLDERS), \
    $(addprefix $(folder)/*.,c cc cu h cuh))))
COMPILED_FILES = $(filter %.c %.cc %.cu,$(SOURCE_FILES)) $(call freestyle,all) \
    $(FREESTYLE_EXAMPLES) $(REGISTRIES)
-include $(wildcard $(COMPILED_FILES:=.d))

bin_PROGRAMS =
check_PROGRAMS =
CLEANFILES = $(call objects,$(COMPILED_FILES)) $(COMPILED_FILES:=.d) $(REGISTRIES)
EXTRA_DIST = $(SOURCE_FILES) $(call freestyle,sources) \
    bootstrap scripts/freestyle.sh scripts/registry.sh scripts/launch.sh scripts/profile.sh \
    mpi/simgrid/cluster.xml $(call find,.gitattributes freestyle/README.md)
noinst_DATA = scripts/config.sh

# A handout has only some of the manual's pages.
manualdir = $(docdir)/docs
imagedir = $(manualdir)/images
freestyle_exampledir = $(docdir)/examples/freestyle
MANUAL_PAGES = $(call find,docs/*.md)
MANUAL_IMAGES = $(call find,docs/images/*)
dist_doc_DATA = README.md LICENSE
dist_manual_DATA = $(MANUAL_PAGES)
dist_image_DATA = $(MANUAL_IMAGES)
dist_freestyle_example_DATA = $(FREESTYLE_EXAMPLES)
dist_man_MANS = docs/man/parlab.1 docs/man/parlab-mpi.1 docs/man/parlab-cuda.1 docs/man/parlab-acc.1 \
    docs/man/parlab-mpi-cuda.1 docs/man/parlab-course.1

include common/Makefile.am
include omp/Makefile.am
include mpi/Makefile.am
include cuda/Makefile.am
include mpi/cuda/Makefile.am
include acc/Makefile.am
include reports/Makefile.am
include distribution.am

.PHONY: profile
profile: all
	@$(SHELL) $(srcdir)/scripts/profile.sh

# A tarball needs only a compiler and make, so it gets the generated script.
dist-hook:
	if test -f $(srcdir)/configure.full; then \
	    rm -f $(distdir)/configure && cp $(srcdir)/configure.full $(distdir)/configure; fi
