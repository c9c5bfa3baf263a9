# Each script is a series of cases, reported through Automake's TAP driver.
TESTS = tests/ladders.test tests/mpi.test tests/checker.test tests/files.test tests/limits.test \
    tests/reference.test tests/cli.test tests/records.test tests/cuda.test tests/library.test \
    tests/units.test tests/jacobi.test tests/sort.test tests/matmul.test tests/probes.test \
    tests/freestyle.test tests/release.test tests/harness.test tests/verdict.test tests/mpm.test \
    tests/peers.test tests/acc.test tests/bsort.test tests/mpi-cuda.test
TEST_EXTENSIONS = .test .py
TEST_LOG_COMPILER = $(SHELL)
TEST_LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
EXTRA_DIST += $(TESTS) tests/harness.sh tests/installed.sh tests/read_vtk.py tests/release

include tests/programs.am
include tests/fuzz/Makefile.am
include tests/course/Makefile.am

installcheck-local:
	CC='$(CC) $(CFLAGS) $(LDFLAGS)' PKG_CONFIG='$(PKG_CONFIG)' $(SHELL) $(srcdir)/tests/installed.sh \
	    '$(DESTDIR)$(bindir)' '$(DESTDIR)$(pkgconfigdir)' '$(DESTDIR)$(exampledir)' \
	    '$(DESTDIR)$(mandir)/man1' '$(DESTDIR)'

# The slow suites, most of whose cases are builds of their own. docs/testing.md describes them.
BUILDS_TESTS = tests/builds.test tests/configure.test tests/travel.test tests/release-builds.test
PORTS_TESTS = tests/mpich.test tests/simgrid.test tests/aarch64.test tests/install.test \
    tests/nodes.test
SLOW_TESTS = $(BUILDS_TESTS) $(PORTS_TESTS) tests/python.test
EXTRA_DIST += $(SLOW_TESTS) $(call find,tests/python/*.py)
CLEANFILES += builds-suite.log course-suite.log ports-suite.log python-suite.log \
    $(SLOW_TESTS:.test=.log) $(SLOW_TESTS:.test=.trs)

.PHONY: check-builds check-course check-ports check-python
check-builds:
	$(MAKE) $(AM_MAKEFLAGS) check TESTS='$(BUILDS_TESTS)' TEST_SUITE_LOG=builds-suite.log
check-course:
	$(MAKE) $(AM_MAKEFLAGS) check TESTS='$(COURSE_TESTS)' TEST_SUITE_LOG=course-suite.log
check-ports:
	$(MAKE) $(AM_MAKEFLAGS) check TESTS='$(PORTS_TESTS)' TEST_SUITE_LOG=ports-suite.log
check-python:
	$(MAKE) $(AM_MAKEFLAGS) check TESTS=tests/python.test TEST_SUITE_LOG=python-suite.log
