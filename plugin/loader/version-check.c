/* SPDX-License-Identifier: GPL-3.0-or-later */
/* version-check.c -- tell whether a plugin suits the compiler that loads it.
   That may be any GCC, so this uses nothing of it, not even its libiberty.  */
#include "plugin/loader/version-check.h"
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *
mp_compiler_target (const struct mp_compiler *compiler)
{
  static const char option[] = " --target=";
  const char *found = strstr (compiler->configure_line, option);
  const char *target = found ? found + strlen (option) : "";
  char *copy = strndup (target, strcspn (target, " "));
  if (!copy)
    abort ();
  return copy;
}

/* Return NULL if the BUILT and the RUNNING compiler agree on FIELD, or else a
   message that the caller frees.  */

static char *
compare_field (const char *field, const char *built, const char *running)
{
  char *message = NULL;
  if (strcmp (built, running) != 0
      && asprintf (&message,
                   "this plugin was built for a GCC whose %s is '%s', but "
                   "this compiler's is '%s'; configure and build gcc-memprof "
                   "again with CC and CXX set to this compiler",
                   field, built, running)
             < 0)
    abort ();
  return message;
}

/* The date and the rest of the configure line change with each rebuild by a
   distribution, and do not count.  */

char *
mp_compiler_mismatch (const struct mp_compiler *built,
                      const struct mp_compiler *running)
{
  char *targets[]
      = { mp_compiler_target (built), mp_compiler_target (running) };
  char *message = compare_field ("release", built->release, running->release);
  if (!message)
    message
        = compare_field ("development phase", built->phase, running->phase);
  if (!message)
    message = compare_field ("target", targets[0], targets[1]);
  free (targets[0]);
  free (targets[1]);
  return message;
}

char *
mp_layout_mismatch (const struct mp_option_layout *built,
                    const struct mp_option_layout *running)
{
  const struct mp_option_layout *layouts[] = { built, running };
  char texts[2][128];
  for (int i = 0; i < 2; i++)
    snprintf (texts[i], sizeof texts[i],
              "%zu options, with number %zu at byte %zu", layouts[i]->count,
              layouts[i]->code, layouts[i]->offset);
  return compare_field ("table of options", texts[0], texts[1]);
}

int
mp_start_plugin (const char *path, void *arguments,
                 struct mp_compiler *compiler, const char *fix_it)
{
  static const char anchor;
  Dl_info self;
  /* GCC's own directory of plugins has only a link to ours.  */
  char *own = dladdr (&anchor, &self) ? realpath (self.dli_fname, NULL) : NULL;
  char *whole;
  if (!own
      || asprintf (&whole, "%.*s/%s", (int) (strrchr (own, '/') - own), own,
                   path)
             < 0)
    {
      free (own);
      return 1;
    }
  void *plugin = dlopen (whole, RTLD_NOW);
  mp_plugin_init *init
      = plugin ? (mp_plugin_init *) dlsym (plugin, "plugin_init") : NULL;
  free (own);
  free (whole);
  if (init)
    return init (arguments, compiler);
  fprintf (stderr, "memprof: no plugin for GCC %s: %s; %s\n",
           compiler->release, dlerror (), fix_it);
  return 1;
}
