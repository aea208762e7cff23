AC_INIT([app], [1])
AM_INIT_AUTOMAKE([foreign no-dependencies])
AC_PROG_CC
AC_PROG_CXX
AM_PROG_AR
LT_INIT([disable-static])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
