# Sets OPENMP_CFLAGS, and OPENMP_LIBS for programs that link the library.
AC_DEFUN([PARLAB_OPENMP], [
AC_ARG_WITH([openmp], [AS_HELP_STRING([--with-openmp], [the same as --enable-openmp])],
            [enable_openmp=$withval])
openmp_wanted=${enable_openmp:-auto}
AC_OPENMP
openmp_summary=$OPENMP_CFLAGS
AS_IF([test "x$openmp_wanted" = xno], [openmp_fault="it is disabled"],
      [test "x$ac_cv_prog_c_openmp" = xunsupported],
      [openmp_fault="$CC cannot build an OpenMP program (Clang needs libomp-dev)"])
PARLAB_CONCLUDE([openmp], [OpenMP], [$openmp_wanted])

# Naming GCC's runtime lets any compiler link the library, nvcc included.
OPENMP_LIBS=$OPENMP_CFLAGS
AS_IF([test "$have_openmp" = yes],
      [AC_COMPILE_IFELSE([AC_LANG_SOURCE([[
#if defined __clang__ || defined __INTEL_COMPILER || defined __NVCOMPILER
#error
#endif
int parlab_probe;]])], [OPENMP_LIBS="-lgomp -lpthread"])])
AC_SUBST([OPENMP_LIBS])
])
