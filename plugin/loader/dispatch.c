/* SPDX-License-Identifier: GPL-3.0-or-later */
/* dispatch.c -- the memprof.so that lies on the dynamic loader's path.

   GCC hands a plugin's name straight to dlopen if it has a dot, so every
   version of GCC finds this one file.  It opens the plugin for that one.  */
#include "plugin/loader/version-check.h"
#include <stdio.h>
#include <stdlib.h>

#pragma GCC visibility push(default)
extern mp_plugin_init plugin_init;
int plugin_is_GPL_compatible;
#pragma GCC visibility pop

/* Pass ARGUMENTS on to the plugin for COMPILER.  */

int
plugin_init (void *arguments, struct mp_compiler *compiler)
{
  char *target = mp_compiler_target (compiler);
  char *path;
  int status = asprintf (&path, "memprof/%s/%s/memprof.so",
                         *target ? target : GCC_TARGET, compiler->release)
               < 0;
  if (!status)
    {
      status = mp_start_plugin (path, arguments, compiler,
                                "install the package for it, or configure and "
                                "build gcc-memprof with CC and CXX set to it");
      free (path);
    }
  free (target);
  return status;
}
