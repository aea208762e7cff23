/* SPDX-License-Identifier: GPL-3.0-or-later */
/* flags.c -- the compiler flags that a build needs.

   Libraries are added through a specs file.  That puts them after the objects
   wherever the flags are on the command line, and only when linking.  Paths
   are found relative to this program, so an installation can be moved.  */

#include "tools/build/flags.h"

#include "profile/import/open.h"
#include "profile/support/map.h"
#include "tools/build/hash-file.h"
#include "tools/support/diagnostics.h"

#include <inttypes.h>
#include <unistd.h>

/* The characters at which a shell would split or expand an unquoted
   argument.  */
static const char unsafe_characters[] = " \t\n*?[";

/* Return the current path of the configured DIRECTORY, which may have moved
   with the installation.  The caller frees the result.  */

static char *
relocate (const char *directory)
{
  char *self = lrealpath ("/proc/self/exe");
  char *moved = make_relative_prefix (self, BINDIR "/", directory);
  char *path = lrealpath (moved && !access (moved, F_OK) ? moved : directory);
  free (moved);
  free (self);
  return path;
}

char *
library_directory (void)
{
  return relocate (LIBDIR);
}

char *
query_compiler (const char *compiler, const char *option)
{
  char *command = concat (compiler, " ", option, NULL);
  char **argv = buildargv (command);
  struct pex_obj *child = pex_init (PEX_USE_PIPES, "memprof", NULL);
  char line[256] = "";
  int status = 1;
  int cause;
  if (!pex_run (child, PEX_SEARCH, argv[0], argv, NULL, "/dev/null", &cause))
    {
      FILE *output = pex_read_output (child, 0);
      if (output && fgets (line, sizeof line, output))
        pex_get_status (child, 1, &status);
    }
  pex_free (child);
  freeargv (argv);
  free (command);
  return status ? NULL : xstrndup (line, strcspn (line, "\n"));
}

char *
find_plugin (const char *compiler, char **problem)
{
  char *libraries = library_directory ();
  char *release = query_compiler (compiler, "-dumpfullversion");
  char *target = release ? query_compiler (compiler, "-dumpmachine") : NULL;
  char *plugin = target ? xasprintf ("%s/memprof/%s/%s/memprof.so", libraries,
                                     target, release)
                        : NULL;
  *problem = NULL;
  if (plugin && access (plugin, R_OK))
    {
      *problem = xasprintf (
          "%s: no plugin for GCC %s at %s; install the package for it, or "
          "build gcc-memprof with CC and CXX set to it",
          compiler, release, plugin);
      free (plugin);
      plugin = NULL;
    }
  free (release);
  free (target);
  free (libraries);
  return plugin;
}

/* Append OPTION and VALUE to FLAGS as one flag.  Print an error and return
   false if a shell would split or expand it.  */

static bool
add_flag (mp_buffer *flags, const char *option, const char *value)
{
  mp_write_bytes (flags, " ", flags->length > 0);
  mp_write_bytes (flags, option, strlen (option));
  mp_write_bytes (flags, value, strlen (value));
  return !strpbrk (value, unsafe_characters)
         || !fail ("%s: a shell would split or expand this path; use one "
                   "without spaces or wildcards",
                   value);
}

/* Add to FLAGS the plugin argument OPTION with DIGEST.  */

static void
add_digest (mp_buffer *flags, const char *option, uint64_t digest)
{
  char text[sizeof digest * 2 + 1];
  snprintf (text, sizeof text, "%016" PRIx64, digest);
  add_flag (flags, option, text);
}

/* Add to FLAGS the flags for the profile at PATH.  Return whether it is
   usable.  */

static bool
add_profile (mp_buffer *flags, const char *path)
{
  /* Prefer the absolute path, for builds that change directory, unless a shell
     would split or expand it.  */
  char *absolute
      = path[0] == '/' ? xstrdup (path) : concat (getpwd (), "/", path, NULL);
  bool usable
      = add_flag (flags, "-fplugin-arg-memprof-use=",
                  strpbrk (absolute, unsafe_characters) ? path : absolute);
  free (absolute);

  struct mp_error error;
  struct mp_profile *profile = mp_profile_open (path, &error);
  if (!profile)
    return !profile_error (path, &error);
  add_digest (flags, "-fplugin-arg-memprof-profile-digest=",
              mp_profile_totals (profile)->digest);
  mp_profile_close (profile);
  return usable;
}

/* Add to FLAGS those that link the run-time library NAME from LIBRARIES.
   Return whether they are valid.  */

static bool
add_library (mp_buffer *flags, const char *libraries, const char *name)
{
  char *specs = xasprintf ("%s/memprof/%s.specs", libraries, name);
  bool valid = add_flag (flags, "-specs=", specs);
  free (specs);
  bool searched = !strcmp (libraries, "/usr/lib")
                  || !strcmp (libraries, "/usr/lib64")
                  || !strcmp (libraries, "/usr/lib/" GCC_TARGET);
  if (valid && !searched)
    {
      add_flag (flags, "-L", libraries);
      /* The specs make a run path of this.  GCC would take -Wl,-rpath for an
         input, and try to link where it is only to precompile a header.  */
      add_flag (flags, "-R", libraries);
    }
  return valid;
}

/* Add to FLAGS all that VALUES ask for, with PLUGIN and the LIBRARIES.  Return
   whether they will work.  */

static bool
add_all_flags (mp_buffer *flags, const struct mp_value *values,
               const char *plugin, const char *libraries)
{
  bool valid = add_flag (flags, "-fplugin=", plugin);
  add_digest (flags,
              "-fplugin-arg-memprof-plugin-digest=", hash_file (plugin));
  const char *pattern = values[GENERATE].text;
  if (values[GENERATE].given)
    valid &= add_flag (flags,
                       pattern ? "-fplugin-arg-memprof-generate="
                               : "-fplugin-arg-memprof-generate",
                       pattern ? pattern : "");
  if (values[USE].given)
    valid &= add_profile (flags, values[USE].text);
  if (values[ALLOCATOR].given)
    add_flag (flags,
              "-fplugin-arg-memprof-allocator=", values[ALLOCATOR].text);

  /* This directory is searched last, so that it hides no other header under
     the same prefix.  */
  char *headers = relocate (INCLUDEDIR);
  if (strcmp (headers, "/usr/include") != 0)
    valid &= add_flag (flags, "-idirafter", headers);
  free (headers);
  if (values[GENERATE].given || !strcmp (values[ALLOCATOR].text, "bundled"))
    valid &= add_library (flags, libraries,
                          values[GENERATE].given ? "profiler" : "allocator");
  /* A profiling build is not shipped, so it keeps its run path.  */
  if (values[STATIC_ALLOCATOR].number && !values[GENERATE].given)
    {
      char *specs
          = concat (libraries, "/memprof/static-allocator.specs", NULL);
      valid = valid
              && (values[ALLOCATOR].number
                      ? !fail ("--static-allocator links only the bundled "
                               "allocator; drop it or --allocator")
                      : add_flag (flags, "-specs=", specs));
      free (specs);
    }

  /* This is for links from which Libtool has dropped -fplugin; see
     plugin.specs.  */
  char *specs = xstrndup (plugin, strlen (plugin) - strlen (".so"));
  valid = valid && add_flag (flags, "-specs=/.", specs);
  free (specs);
  return valid;
}

char *
make_flags (const struct mp_value *values, const char *plugin, bool *valid)
{
  char *libraries = library_directory ();
  mp_buffer flags = { 0 };
  *valid = add_all_flags (&flags, values, plugin, libraries);
  mp_write_string (&flags, "");
  free (libraries);
  return (char *) flags.at;
}
