# Each script is a series of cases, reported through Automake's TAP driver.
TESTS = tests/mpi.test tests/ladders.test tests/checker.test tests/files.test tests/limits.test \
    tests/reference.test tests/cli.test tests/records.test tests/cuda.test tests/library.test \
    tests/units.test tests/jacobi.test tests/sort.test tests/matmul.test tests/probes.test \
    tests/course/measure.test tests/course/job.test
TEST_EXTENSIONS = .test
TEST_LOG_COMPILER = $(SHELL)
TEST_LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
EXTRA_DIST += $(TESTS) tests/harness.sh tests/installed.sh
noinst_HEADERS += tests/unit/unit.h tests/unit/plain_keys.h tests/unit/plain_product.h \
    tests/unit/plain_stencil.h tests/wrong/entries.h

check_PROGRAMS += tests/bin/tool tests/bin/numbers tests/bin/npy tests/bin/limits \
    tests/bin/library tests/bin/sorts tests/bin/analysis tests/bin/parlab-wrong
tests_bin_tool_SOURCES = tests/tool.c
tests_bin_numbers_SOURCES = tests/unit/numbers.c
tests_bin_numbers_LDADD = libdriver.a
tests_bin_npy_SOURCES = tests/unit/npy.c omp/backend.c
tests_bin_npy_LDADD = libdriver.a
tests_bin_limits_SOURCES = tests/unit/limits.c
tests_bin_limits_LDADD = libdriver.a libparlab.a
tests_bin_library_SOURCES = tests/unit/library.c
tests_bin_library_LDADD = libparlab.a
tests_bin_sorts_SOURCES = tests/unit/sort.c
tests_bin_sorts_LDADD = libparlab.a
tests_bin_analysis_SOURCES = tests/unit/analysis.c
tests_bin_analysis_LDADD = libdriver.a
# The real driver and backend, with variants that are wrong on purpose.
tests_bin_parlab_wrong_SOURCES = tests/wrong/omp.c tests/wrong/doubles.c omp/backend.c
tests_bin_parlab_wrong_LDADD = libdriver.a

if MPI
check_PROGRAMS += tests/bin/library-mpi tests/bin/shares tests/bin/parlab-mpi-wrong
endif
tests_bin_library_mpi_SOURCES = tests/unit/library_mpi.c
tests_bin_library_mpi_LDADD = libparlab-mpi.a $(MPI_LIBS)
tests_bin_shares_SOURCES = tests/unit/shares.c mpi/share.c
tests_bin_shares_LDADD = $(MPI_LIBS)
tests_bin_parlab_mpi_wrong_SOURCES = tests/wrong/mpi.c tests/wrong/doubles.c $(MPI_BACKEND)
tests_bin_parlab_mpi_wrong_LDADD = libdriver.a $(MPI_LIBS)

if CUDA
check_PROGRAMS += tests/bin/library-cuda tests/bin/parlab-cuda-wrong tests/bin/residency-cuda
endif
tests_bin_residency_cuda_SOURCES = tests/unit/residency_cuda.c
tests_bin_residency_cuda_LDADD = libdriver.a
tests_bin_library_cuda_SOURCES = tests/unit/library_cuda.c
tests_bin_library_cuda_LDADD = libparlab-cuda.a $(CUDA_LIBS)
tests_bin_parlab_cuda_wrong_SOURCES = tests/wrong/cuda.c tests/wrong/kernels.cu $(CUDA_BACKEND)
tests_bin_parlab_cuda_wrong_LDADD = libdriver.a $(CUDA_LIBS)

installcheck-local:
	CC='$(CC) $(CFLAGS) $(LDFLAGS)' PKG_CONFIG='$(PKG_CONFIG)' $(SHELL) $(srcdir)/tests/installed.sh \
	    '$(DESTDIR)$(bindir)' '$(DESTDIR)$(pkgconfigdir)' '$(DESTDIR)$(exampledir)' \
	    '$(DESTDIR)$(mandir)/man1'

# The slow suites, most of whose cases are builds of their own. docs/testing.md describes them.
BUILDS_TESTS = tests/builds.test
COURSE_TESTS = tests/course/grade.test tests/course/handout.test tests/course/report.test \
    tests/course/slurm.test
PORTS_TESTS = tests/mpich.test tests/simgrid.test tests/aarch64.test tests/install.test
SLOW_TESTS = $(BUILDS_TESTS) $(COURSE_TESTS) $(PORTS_TESTS)
EXTRA_DIST += $(SLOW_TESTS) tests/course/harness.sh tests/course/tiny.ini tests/course/units.py \
    tests/course/O2.c tests/course/M2.c
CLEANFILES += builds-suite.log course-suite.log ports-suite.log $(SLOW_TESTS:.test=.log) \
    $(SLOW_TESTS:.test=.trs)

.PHONY: check-builds check-course check-ports
check-builds:
	$(MAKE) $(AM_MAKEFLAGS) check TESTS='$(BUILDS_TESTS)' TEST_SUITE_LOG=builds-suite.log
check-course:
	$(MAKE) $(AM_MAKEFLAGS) check TESTS='$(COURSE_TESTS)' TEST_SUITE_LOG=course-suite.log
check-ports:
	$(MAKE) $(AM_MAKEFLAGS) check TESTS='$(PORTS_TESTS)' TEST_SUITE_LOG=ports-suite.log
