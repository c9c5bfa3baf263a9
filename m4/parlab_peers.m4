# _PARLAB_PEER(NAME, PACKAGE, LIBRARIES, INCLUDES, BODY, [LINKED]): builds that peer if a program
# links with one of LIBRARIES. parlab then links with that too, or else with LINKED.
AC_DEFUN([_PARLAB_PEER], [
parlab_found=no
AS_IF([test "x$with_peers" != xno], [
    AC_MSG_CHECKING([for $1])
    parlab_libs=$LIBS
    for peer_libs in $3; do
        LIBS="$peer_libs $parlab_libs"
        AC_LINK_IFELSE([AC_LANG_PROGRAM([[$4]], [[$5]])], [parlab_found=yes; break])
    done
    LIBS=$parlab_libs
    AC_MSG_RESULT([$parlab_found])
    AS_IF([test $parlab_found = yes],
          [PEER_LIBS="$PEER_LIBS m4_default([$6], [$peer_libs])" peers_summary="$peers_summary, $1"],
          [peers_missing="$peers_missing $2"])])
AM_CONDITIONAL(m4_toupper([PEER_$1]), [test $parlab_found = yes])
])

# Other CPU libraries, to be timed in the same harness. Sets PEER_CPPFLAGS and PEER_LIBS.
AC_DEFUN([PARLAB_PEERS], [
AC_ARG_WITH([peers],
            [AS_HELP_STRING([--with-peers@<:@=PREFIX|auto@:>@],
                            [add qsort, vqsort, IPS4o and OpenBLAS to parlab as variants; auto adds
                             those that are found @<:@no@:>@])],
            [], [with_peers=no])
AC_REQUIRE([AC_PROG_CXX])
AS_IF([test "$have_openmp" = no],
      [AS_CASE([$with_peers], [no|auto], [with_peers=no],
               [AC_MSG_ERROR([--with-peers needs OpenMP, but $openmp_fault])])])
AS_CASE([$with_peers], [yes|no|auto], [],
        [test -d "$with_peers" || AC_MSG_ERROR([--with-peers: $with_peers is not a directory])
         peers_prefix=`cd "$with_peers" && pwd`
         PEER_CPPFLAGS="-isystem $peers_prefix/include"
         PEER_LIBS="-L$peers_prefix/lib -Wl,-rpath,$peers_prefix/lib"])

peers_summary="yes: qsort"
parlab_cppflags=$CPPFLAGS parlab_ldflags=$LDFLAGS
CPPFLAGS="$CPPFLAGS $PEER_CPPFLAGS $OPENMP_CFLAGS" LDFLAGS="$LDFLAGS $PEER_LIBS"
AC_LANG_PUSH([C++])
parlab_cxxflags=$CXXFLAGS CXXFLAGS="-std=c++17 $CXXFLAGS"
_PARLAB_PEER([vqsort], [libhwy-dev], ["-lhwy_contrib -lhwy -lstdc++"],
             [@%:@include <hwy/contrib/sort/vqsort.h>],
             [double key = 0; hwy::Sorter()(&key, 1, hwy::SortAscending());])
_PARLAB_PEER([IPS4o], [libips4o-dev], ["-latomic -lstdc++" "-ltbb -latomic -lstdc++"],
             [@%:@include <functional>
              @%:@include <ips4o.hpp>],
             [double key = 0; ips4o::parallel::sort(&key, &key + 1, std::less<>(), 2);])
CXXFLAGS=$parlab_cxxflags
AC_LANG_POP([C++])
_PARLAB_PEER([OpenBLAS], [libopenblas-openmp-dev], [-lopenblas], [@%:@include <cblas.h>],
             [return !openblas_get_config();], [-ldl])
CPPFLAGS=$parlab_cppflags LDFLAGS=$parlab_ldflags

AS_IF([test -n "$peers_missing" && test "x$with_peers" != xauto],
      [AC_MSG_ERROR([--with-peers needs$peers_missing (Debian's names; see config.log). --with-peers=auto builds the rest])])
AS_IF([test "x$with_peers" = xno], [peers_summary="no: --with-peers adds them"])
AM_CONDITIONAL([PEERS], [test "x$with_peers" != xno])
AC_SUBST([PEER_CPPFLAGS])
AC_SUBST([PEER_LIBS])
])
