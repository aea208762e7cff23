/* SPDX-License-Identifier: MIT */
/* intercept-exit.c -- write the profile before a call that ends the program
   without running its destructors.  */
#include "runtime/common/support/dlsym.h"
#include "runtime/common/support/macros.h"
#include "runtime/profiler/dump/dump.h"
#include "runtime/profiler/heap/timeline.h"
#include "runtime/profiler/state/process.h"
#include <alloca.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

MP_EXPORT void
_exit (int status)
{
  mp_dump ();
  for (;;)
    syscall (SYS_exit_group, status);
}

MP_EXPORT void
_Exit (int status)
{
  _exit (status);
}

/* Dump here too, since the program may catch SIGABRT and return from its
   handler.  */

MP_EXPORT void
abort (void)
{
  mp_dump ();
  MP_NEXT (abort) ();
  __builtin_unreachable ();
}

/* Define the function NAME with PARAMETERS, to dump and pass on ARGUMENTS.  */
#define DUMP_BEFORE(name, parameters, arguments)                              \
  MP_EXPORT int name parameters                                               \
  {                                                                           \
    mp_dump ();                                                               \
    return MP_NEXT (name) arguments;                                          \
  }

/* clang-format off */
typedef char *const *strings;
DUMP_BEFORE (execv, (const char *file, strings argv), (file, argv))
DUMP_BEFORE (execvp, (const char *file, strings argv), (file, argv))
DUMP_BEFORE (execve, (const char *file, strings argv, strings envp),
             (file, argv, envp))
DUMP_BEFORE (execvpe, (const char *file, strings argv, strings envp),
             (file, argv, envp))
DUMP_BEFORE (fexecve, (int fd, strings argv, strings envp), (fd, argv, envp))
#if __GLIBC_PREREQ(2, 34)
DUMP_BEFORE (execveat,
             (int fd, const char *file, strings argv, strings envp, int flags),
             (fd, file, argv, envp, flags))
#endif
/* clang-format on */

/* The parent ends inside this function.  */

MP_EXPORT int
daemon (int keep_directory, int keep_files)
{
  mp_count_fork ();
  mp_take_stamp (&mp_fork_stamp);
  mp_dump ();
  return MP_NEXT (daemon) (keep_directory, keep_files);
}

/* Have RUN execute FILE with the arguments FIRST and REST, up to a NULL.  The
   environment follows them if it is LISTED.  */

static int
execute_list (int (*run) (const char *, strings, strings), const char *file,
              const char *first, va_list rest, bool listed)
{
  va_list counting;
  size_t count = 0;
  va_copy (counting, rest);
  for (const char *argument = first; argument;
       argument = va_arg (counting, const char *))
    count++;
  va_end (counting);

  char **argv = alloca ((count + 1) * sizeof *argv);
  argv[0] = (char *) first;
  for (size_t i = 1; i <= count; i++)
    argv[i] = va_arg (rest, char *);
  return run (file, argv, listed ? va_arg (rest, strings) : environ);
}

/* Define the function NAME to call execute_list with RUN and LISTED.  */
#define EXECUTE_LIST(name, run, listed)                                       \
  MP_EXPORT int name (const char *file, const char *first, ...)               \
  {                                                                           \
    va_list rest;                                                             \
    va_start (rest, first);                                                   \
    int status = execute_list (run, file, first, rest, listed);               \
    va_end (rest);                                                            \
    return status;                                                            \
  }

EXECUTE_LIST (execl, execve, false)
EXECUTE_LIST (execle, execve, true)
EXECUTE_LIST (execlp, execvpe, false)
