/* SPDX-License-Identifier: GPL-3.0-or-later */
/* version-check.cc -- the memprof.so of one compiler.

   The passes use so many of GCC's symbols that another version would refuse to
   load them, and say only that one is undefined.  This object uses none.  It
   checks the compiler first, and then opens the passes.  */
#include "plugin/loader/version-check.h"
#include <cstdio>
#include <cstdlib>

#define plugin_gcc_version mp_compiler
#include "plugin-version.h"

int plugin_is_GPL_compatible;

/* Start the passes with ARGUMENTS, if COMPILER is the one that they suit.  */

extern "C" int
plugin_init (void *arguments, mp_compiler *compiler)
{
  char *message = mp_compiler_mismatch (&gcc_version, compiler);
  if (!message)
    return mp_start_plugin (
        "passes.so", arguments, compiler,
        "build and install gcc-memprof again for this very compiler");
  fprintf (stderr, "memprof: %s\n", message);
  free (message);
  return 1;
}
