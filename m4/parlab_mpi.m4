# Sets MPI_CPPFLAGS, MPI_LIBS and MPIRUN. The wrapper is only asked for its flags, so that one
# compiler, and so one OpenMP runtime, builds everything.
AC_DEFUN([PARLAB_MPI], [
AC_ARG_WITH([mpi], [AS_HELP_STRING([--with-mpi@<:@=PREFIX@:>@], [build parlab-mpi @<:@auto@:>@])],
            [], [with_mpi=auto])
AC_ARG_VAR([MPICC], [MPI's C compiler wrapper])
AC_ARG_VAR([MPIRUN], [MPI's launcher, for make check, demo and bench])
AC_ARG_VAR([MPIRUN_FLAGS], [further flags for the launcher])

AS_CASE([$with_mpi], [yes|no|auto], [mpi_path=$PATH], [mpi_path=$with_mpi/bin])
AS_IF([test "x$with_mpi" = xno], [mpi_fault="it is disabled"], [
    AS_IF([test -z "$MPICC"], [AC_PATH_PROGS([MPICC], [mpicc mpiicx mpiicc], [], [$mpi_path])])
    AS_IF([test -z "$MPICC"], [mpi_fault="there is no mpicc (module load openmpi, or set MPICC)"],
          [_PARLAB_MPI_FLAGS])])
AS_IF([test -z "$mpi_fault" && test -z "$MPIRUN"], [_PARLAB_MPIRUN])
mpi_summary="$MPICC, launched by ${MPIRUN:-nothing (set MPIRUN to run its tests)}"
PARLAB_CONCLUDE([mpi], [MPI], [$with_mpi])
AS_IF([test "$have_mpi" = no], [MPI_CPPFLAGS= MPI_LIBS=])
AC_SUBST([MPI_CPPFLAGS])
AC_SUBST([MPI_LIBS])
])

AC_DEFUN([_PARLAB_MPI_FLAGS], [
AC_MSG_CHECKING([whether $MPICC provides MPI 3])
# Open MPI, MPICH and Intel MPI all answer -show. Where CC is itself the wrapper, no flag is needed.
for mpi_word in `$MPICC -show 2>&AS_MESSAGE_LOG_FD | tr -d "\"'"`; do
    AS_CASE([$mpi_previous:$mpi_word],
        [-Xlinker:*], [MPI_LIBS="$MPI_LIBS -Wl,$mpi_word"],
        [*:-I/usr/include], [],
        [*:-I*], [MPI_CPPFLAGS="$MPI_CPPFLAGS -isystem ${mpi_word@%:@-I}"],
        [*:-D*], [MPI_CPPFLAGS="$MPI_CPPFLAGS $mpi_word"],
        [*:-L*], [MPI_LIBS="$MPI_LIBS $mpi_word -Wl,-rpath,${mpi_word@%:@-L}"],
        [*:-l*|*:-Wl,*|*:-pthread], [MPI_LIBS="$MPI_LIBS $mpi_word"])
    mpi_previous=$mpi_word
done
parlab_cppflags=$CPPFLAGS parlab_libs=$LIBS
CPPFLAGS="$CPPFLAGS $MPI_CPPFLAGS" LIBS="$MPI_LIBS $LIBS"
AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <mpi.h>]],
    [[MPI_Comm node;
      return MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);]])],
    [AC_MSG_RESULT([yes])],
    [AC_MSG_RESULT([no])
     mpi_fault="$CC cannot build an MPI 3 program with the flags of $MPICC (see config.log)"])
CPPFLAGS=$parlab_cppflags LIBS=$parlab_libs
])

# The launcher beside the wrapper, with the same suffix (mpicc.mpich), is of the same MPI.
AC_DEFUN([_PARLAB_MPIRUN], [
mpi_wrapper=`command -v $MPICC`
mpi_suffix=`basename "$mpi_wrapper" | sed 's/^[[^.]]*//'`
AC_PATH_PROGS([MPIRUN], [mpirun$mpi_suffix mpiexec$mpi_suffix srun], [],
              [`dirname "$mpi_wrapper"`$PATH_SEPARATOR$PATH])
])
