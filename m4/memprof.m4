# MEMPROF_LIBRARY(PREFIX, LIBRARY, HEADER, FUNCTION, PACKAGE)
# Set PREFIX_LIBS to link LIBRARY, or stop and name the PACKAGE that has it.
AC_DEFUN([MEMPROF_LIBRARY],
[AC_CHECK_HEADER([$3], [AC_CHECK_LIB([$2], [$4], [$1_LIBS=-l$2])])
AS_IF([test -z "$$1_LIBS"],
  [AC_MSG_ERROR([<$3> or lib$2 is missing; on Debian, install $5])])
AC_SUBST([$1_LIBS])])

# MEMPROF_TARGET(ROLE, TRIPLET)
# Set the conditional ROLE_AARCH64 for TRIPLET, or stop if it is not supported.
AC_DEFUN([MEMPROF_TARGET],
[AS_CASE([$2],
  [x86_64-*linux-gnu | x86_64-*-linux], [memprof_cpu=x86-64],
  [aarch64-*linux-gnu | aarch64-*-linux], [memprof_cpu=aarch64],
  [AC_MSG_ERROR([gcc-memprof supports only GNU/Linux on x86-64 and AArch64, not $2])])
AM_CONDITIONAL([$1_AARCH64], [test $memprof_cpu = aarch64])])

# MEMPROF_GCC_PLUGIN
# Find the release, the target and the plugin headers of the chosen GCC.
AC_DEFUN([MEMPROF_GCC_PLUGIN],
[AC_ARG_VAR([TARGET_CC], [a cross compiler that is to load the plugin, instead of CC])
DEFAULT_CC=${TARGET_CC:-$CC}
AC_MSG_CHECKING([which GCC the plugin is for])
GCC_RELEASE=`$DEFAULT_CC -dumpfullversion 2>/dev/null`
GCC_TARGET=`$DEFAULT_CC -dumpmachine`
gcc_major=${GCC_RELEASE%%.*}
AC_MSG_RESULT([${GCC_RELEASE:-none}])
AS_IF([test "${gcc_major:-0}" -lt 11],
  [AC_MSG_ERROR([$DEFAULT_CC is not GCC 11 or later; set CC and CXX to one that is])])
AS_IF([test -z "$TARGET_CC" && test "`$CXX -dumpfullversion 2>/dev/null`" != "$GCC_RELEASE"],
  [AC_MSG_ERROR([$CXX is not GCC $GCC_RELEASE, as $CC is; install g++-$gcc_major and set CXX to it])])

AC_MSG_CHECKING([for GCC's plugin headers])
GCC_PLUGIN_HOME=`$DEFAULT_CC -print-file-name=plugin`
AS_IF([test ! -f "$GCC_PLUGIN_HOME/include/gcc-plugin.h"],
  [AC_MSG_ERROR([$DEFAULT_CC has none; on Debian, install gcc-$gcc_major-plugin-dev])])
AC_MSG_RESULT([$GCC_PLUGIN_HOME/include])

AC_ARG_WITH([gcc-plugin-dir],
  [AS_HELP_STRING([--with-gcc-plugin-dir=DIR],
     [also link the plugin into DIR, for -fplugin=memprof
      @<:@GCC's own, if that is under PREFIX/lib@:>@])],
  [],
  [AS_CASE([$GCC_PLUGIN_HOME],
     ["$prefix"/lib*/gcc/*], [with_gcc_plugin_dir=$GCC_PLUGIN_HOME],
     [with_gcc_plugin_dir=no])])
AS_CASE([$with_gcc_plugin_dir],
  [yes], [GCC_PLUGIN_LINK_DIR=$GCC_PLUGIN_HOME],
  [no], [GCC_PLUGIN_LINK_DIR=],
  [GCC_PLUGIN_LINK_DIR=$with_gcc_plugin_dir])

AC_SUBST([DEFAULT_CC])
AC_SUBST([GCC_RELEASE])
AC_SUBST([GCC_TARGET])
AC_SUBST([GCC_PLUGIN_HOME])
AC_SUBST([GCC_PLUGIN_LINK_DIR])])
