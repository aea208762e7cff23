AC_INIT([app], [1])
AM_INIT_AUTOMAKE([foreign])
AC_PROG_CXX
AM_PROG_AR
LT_INIT([disable-shared])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
