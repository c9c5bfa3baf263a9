AC_PREREQ([2.69])
AC_INIT([parlab], [0.1.0])
AC_CONFIG_SRCDIR([common/include/parlab.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([m4])
AC_CONFIG_HEADERS([config.h])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AM_INIT_AUTOMAKE([1.13 foreign subdir-objects no-dependencies tar-ustar -Wall -Wno-portability -Wno-override])
AM_SILENT_RULES([yes])

PARLAB_REGENERATION

PARLAB_NVC_AS_CC
AC_PROG_CC
PARLAB_LINUX
PARLAB_C_STANDARD
AC_PROG_RANLIB
AM_PROG_AR
AC_CHECK_TOOL([NM], [nm], [nm])
AC_PATH_PROG([PKG_CONFIG], [pkg-config])
AC_ARG_VAR([EMULATOR], [the command that runs a cross-built program, for make check and demo])
AC_SEARCH_LIBS([fesetenv], [m])
AC_SEARCH_LIBS([sin], [m])
AC_SEARCH_LIBS([pthread_create], [pthread])

AC_ARG_ENABLE([shared], [AS_HELP_STRING([--disable-shared], [build only the static libraries])])
AM_CONDITIONAL([SHARED], [test "x$enable_shared" != xno])

PARLAB_COMPILER_FLAGS
PARLAB_OPENMP
PARLAB_MPI
PARLAB_CUDA
AS_IF([test $have_mpi,$mpi_simulated,$have_cuda = yes,no,yes], [have_mpi_cuda=yes], [have_mpi_cuda=no])
AC_SUBST([have_mpi_cuda])
AM_CONDITIONAL([MPI_CUDA], [test $have_mpi_cuda = yes])
PARLAB_ACC
PARLAB_PEERS
PARLAB_PYTHON

AC_CONFIG_FILES([Makefile scripts/config.sh omp/parlab.pc mpi/parlab-mpi.pc cuda/parlab-cuda.pc
                 mpi/cuda/parlab-mpi-cuda.pc])
AC_OUTPUT

cat <<END

parlab $PACKAGE_VERSION will be built with $CC $CFLAGS
  OpenMP  $openmp_summary
  MPI     $mpi_summary
  CUDA    $cuda_summary
  OpenACC $acc_summary
  Peers   $peers_summary
  Reports $reports_summary

Next: make -j4 check, or make install (to $prefix)
END
