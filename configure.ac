AC_INIT([gcc-memprof], [0.3.0])
AC_CONFIG_SRCDIR([gimple/plugin-init.cc])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CANONICAL_HOST
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects -Wall -Wno-portability])
AM_SILENT_RULES([yes])

MEMPROF_TARGET([HOST], [$host])

AC_PROG_CC

dnl GCC's headers need its default standard, which Autoconf 2.71 would lower.
m4_pushdef([_AC_PROG_CXX_STDCXX_EDITION], [])
AC_PROG_CXX
AM_PROG_AS
: ${ARFLAGS=cr} ${AR_FLAGS=cr}
AC_SUBST([ARFLAGS])
AM_PROG_AR
AC_PROG_LN_S
LT_INIT([disable-static])
PKG_PROG_PKG_CONFIG

AC_ARG_ENABLE([plugin],
  [AS_HELP_STRING([--disable-plugin], [leave out the plugin and the command])])
AM_CONDITIONAL([BUILD_PLUGIN], [test "$enable_plugin" != no])
AS_IF([test "$enable_plugin" != no], [
MEMPROF_GCC_PLUGIN

MEMPROF_LIBRARY([GMP], [gmp], [gmp.h], [__gmpn_mul_1], [libgmp-dev])
MEMPROF_LIBRARY([MD], [md], [md5.h], [MD5Init], [libmd-dev])
MEMPROF_LIBRARY([IBERTY], [iberty], [libiberty/demangle.h],
  [cplus_demangle_v3], [libiberty-dev])
MEMPROF_LIBRARY([YAML], [yaml], [yaml.h], [yaml_parser_parse], [libyaml-dev])
MEMPROF_LIBRARY([ZLIB], [z], [zlib.h], [deflate], [zlib1g-dev])])
MEMPROF_TARGET([PLUGIN], [${GCC_TARGET:-$host}])
AC_ARG_ENABLE([runtime],
  [AS_HELP_STRING([--disable-runtime], [leave out the profiler and the allocator])])
AM_CONDITIONAL([BUILD_RUNTIME], [test "$enable_runtime" != no])
AS_IF([test "$enable_runtime" != no], [
MEMPROF_LIBRARY([JEMALLOC], [jemalloc], [jemalloc/jemalloc.h], [mallocx],
  [libjemalloc-dev])
AC_CHECK_TOOL([OBJCOPY], [objcopy])
AC_CHECK_LIB([:libjemalloc_pic.a], [mallocx], [embed_jemalloc=yes],
  [AC_MSG_WARN([without libjemalloc_pic.a, MALLOC_CONF applies only to programs that link jemalloc])],
  [-lm -pthread -ldl])])
AM_CONDITIONAL([EMBED_JEMALLOC], [test "$embed_jemalloc" = yes])

# Only the tests need these, and "make check" says so if they are missing.
PKG_CHECK_MODULES([CMOCKA], [cmocka], [],
  [MISSING_TEST_PACKAGES=libcmocka-dev])
AC_CHECK_PROGS([DEJAGNU_RUNTEST], [runtest])
AC_CHECK_PROGS([PYTHON], [python3])
test -n "$DEJAGNU_RUNTEST" || MISSING_TEST_PACKAGES="$MISSING_TEST_PACKAGES dejagnu"
test -n "$PYTHON" || MISSING_TEST_PACKAGES="$MISSING_TEST_PACKAGES python3"
AC_SUBST([MISSING_TEST_PACKAGES])
AS_IF([test -n "$MISSING_TEST_PACKAGES"],
  [AC_MSG_WARN([to run the tests, install: $MISSING_TEST_PACKAGES])])

AC_ARG_ENABLE([werror],
  [AS_HELP_STRING([--enable-werror], [make the compiler's warnings errors])])
WARNINGS="-Wall -Wextra -Wformat=2 -Wundef"
AS_IF([test "$enable_werror" = yes], [WARNINGS="$WARNINGS -Werror"])
AC_SUBST([WARNINGS])

AC_ARG_ENABLE([sanitizers],
  [AS_HELP_STRING([--enable-sanitizers],
     [build the unit tests with ASan, UBSan and TSan])])
AS_IF([test "$enable_sanitizers" = yes],
  [SANITIZERS="-fsanitize=address,undefined -fno-sanitize-recover=all"
   THREAD_SANITIZER="-fsanitize=thread -Wno-tsan"])
AC_SUBST([THREAD_SANITIZER])
AC_SUBST([SANITIZERS])

AC_CONFIG_FILES([Makefile packaging/memprof-alloc.pc packaging/memprof-rt.pc
  packaging/memprof-config-version.cmake])
AC_OUTPUT
