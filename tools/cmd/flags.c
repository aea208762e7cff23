/* SPDX-License-Identifier: GPL-3.0-or-later */
/* flags.c -- memprof flags: print the words that a build needs.
   Libraries come through a specs file, which puts them after the objects
   wherever the words stand, and only when linking.  Paths are found relative
   to this program, so an installation can be moved.  */
#include "profile/indexed/read.h"
#include "profile/support/hash.h"
#include "profile/support/map.h"
#include "tools/cmd/command.h"
#include "tools/support/diagnostics.h"
#include <inttypes.h>
#include <unistd.h>

enum
{
  CC,
  GENERATE,
  USE,
  ALLOCATOR
};

static const struct mp_option options[] = {
  [CC] = { "cc", MP_TEXT, "GCC", DEFAULT_CC, 0,
           "the compiler that will get the words" },
  [GENERATE] = { "generate", MP_OPTIONAL_TEXT, "PATTERN", NULL, 0,
                 "build to profile; PATTERN names the raw profile" },
  [USE] = { "use", MP_TEXT, "FILE", NULL, 0,
            "build with hints from the profile FILE" },
  [ALLOCATOR]
  = { "allocator", MP_CHOICE, "bundled|tcmalloc|custom", "bundled", 0,
      "the allocator that takes the hints; you link all but the bundled one" },
};

/* What a shell would split a word at, or expand in it.  */
static const char unsafe_characters[] = " \t\n*?[";

/* Return where FOLDER, as configured, is now.  The caller frees that.  */

static char *
relocate (const char *folder)
{
  char *self = lrealpath ("/proc/self/exe");
  char *moved = make_relative_prefix (self, BINDIR "/", folder);
  char *path = lrealpath (moved && !access (moved, F_OK) ? moved : folder);
  free (moved);
  free (self);
  return path;
}

/* Return the line that the command COMPILER prints for OPTION, which the
   caller frees, or NULL if it fails.  No shell sees the command.  */

static char *
ask_compiler (const char *compiler, const char *option)
{
  char *command = concat (compiler, " ", option, NULL);
  char **words = buildargv (command);
  struct pex_obj *child = pex_init (PEX_USE_PIPES, "memprof", NULL);
  char line[256] = "";
  int status = 1;
  int cause;
  if (!pex_run (child, PEX_SEARCH, words[0], words, NULL, "/dev/null", &cause))
    {
      FILE *output = pex_read_output (child, 0);
      if (output && fgets (line, sizeof line, output))
        pex_get_status (child, 1, &status);
    }
  pex_free (child);
  freeargv (words);
  free (command);
  return status ? NULL : xstrndup (line, strcspn (line, "\n"));
}

/* Return the plugin for COMPILER under LIBRARIES, which the caller frees, or
   NULL after saying why there is none.  */

static char *
find_plugin (const char *compiler, const char *libraries)
{
  char *release = ask_compiler (compiler, "-dumpfullversion");
  char *target = release ? ask_compiler (compiler, "-dumpmachine") : NULL;
  char *plugin = target ? xasprintf ("%s/memprof/%s/%s/memprof.so", libraries,
                                     target, release)
                        : NULL;
  if (!plugin)
    fail ("%s: no plugin, since it does not run or is not GCC; name a GCC "
          "with --cc",
          compiler);
  else if (access (plugin, R_OK))
    {
      fail ("%s: no plugin for GCC %s at %s; install the package for it, or "
            "build gcc-memprof with CC and CXX set to it",
            compiler, release, plugin);
      free (plugin);
      plugin = NULL;
    }
  free (release);
  free (target);
  return plugin;
}

/* Add to WORDS a space, OPTION and VALUE.  Return whether a shell will keep
   that as one word, and say so if not.  */

static bool
add_word (mp_buffer *words, const char *option, const char *value)
{
  mp_write_bytes (words, " ", words->length > 0);
  mp_write_bytes (words, option, strlen (option));
  mp_write_bytes (words, value, strlen (value));
  return !strpbrk (value, unsafe_characters)
         || !fail ("%s: a shell would split or expand this path; use one "
                   "without spaces or wildcards",
                   value);
}

/* Add to WORDS the plugin argument OPTION with DIGEST.  */

static void
add_digest (mp_buffer *words, const char *option, uint64_t digest)
{
  char text[sizeof digest * 2 + 1];
  snprintf (text, sizeof text, "%016" PRIx64, digest);
  add_word (words, option, text);
}

/* Return a hash of the file at PATH, or of as much as can be read.  */

static uint64_t
hash_file (const char *path)
{
  FILE *stream = fopen (path, "re");
  uint64_t hash = 0;
  char chunk[BUFSIZ];
  for (size_t size; stream && (size = fread (chunk, 1, sizeof chunk, stream));)
    hash = mp_mix (hash, mp_hash_bytes (chunk, size));
  if (stream)
    fclose (stream);
  return hash;
}

/* Add to WORDS those for the profile at PATH.  Return whether it is
   usable.  */

static bool
add_profile (mp_buffer *words, const char *path)
{
  /* Absolute, for builds that change folder, unless that would not stay
     whole.  */
  char *absolute
      = path[0] == '/' ? xstrdup (path) : concat (getpwd (), "/", path, NULL);
  bool usable
      = add_word (words, "-fplugin-arg-memprof-use=",
                  strpbrk (absolute, unsafe_characters) ? path : absolute);
  free (absolute);

  struct mp_error error;
  struct mp_profile *profile = mp_profile_open (path, &error);
  if (!profile)
    return !profile_error (path, &error);
  add_digest (words, "-fplugin-arg-memprof-profile-digest=",
              mp_profile_totals (profile)->digest);
  mp_profile_close (profile);
  return usable;
}

/* Add to WORDS those that link the run-time library NAME from LIBRARIES.
   Return whether they are sound.  */

static bool
add_library (mp_buffer *words, const char *libraries, const char *name)
{
  char *specs = xasprintf ("%s/memprof/%s.specs", libraries, name);
  bool sound = add_word (words, "-specs=", specs);
  free (specs);
  bool searched = !strcmp (libraries, "/usr/lib")
                  || !strcmp (libraries, "/usr/lib64")
                  || !strcmp (libraries, "/usr/lib/" GCC_TARGET);
  if (sound && !searched)
    {
      add_word (words, "-L", libraries);
      /* The specs make a run path of this.  GCC would take -Wl,-rpath for an
         input, and try to link where it is only to precompile a header.  */
      add_word (words, "-R", libraries);
    }
  return sound;
}

/* Add to WORDS all that VALUES ask for, with PLUGIN and the LIBRARIES.  Return
   whether they will work.  */

static bool
add_words (mp_buffer *words, const struct mp_value *values, const char *plugin,
           const char *libraries)
{
  bool sound = add_word (words, "-fplugin=", plugin);
  add_digest (words,
              "-fplugin-arg-memprof-plugin-digest=", hash_file (plugin));
  const char *pattern = values[GENERATE].text;
  if (values[GENERATE].given)
    sound &= add_word (words,
                       pattern ? "-fplugin-arg-memprof-generate="
                               : "-fplugin-arg-memprof-generate",
                       pattern ? pattern : "");
  if (values[USE].given)
    sound &= add_profile (words, values[USE].text);
  if (values[ALLOCATOR].given)
    add_word (words,
              "-fplugin-arg-memprof-allocator=", values[ALLOCATOR].text);

  /* Searched last, so that it hides no other header of that prefix.  */
  char *headers = relocate (INCLUDEDIR);
  if (strcmp (headers, "/usr/include") != 0)
    sound &= add_word (words, "-idirafter", headers);
  free (headers);
  if (values[GENERATE].given || !strcmp (values[ALLOCATOR].text, "bundled"))
    sound &= add_library (words, libraries,
                          values[GENERATE].given ? "profiler" : "allocator");

  /* For links from which Libtool has dropped -fplugin; see plugin.specs.  */
  char *specs = xstrndup (plugin, strlen (plugin) - strlen (".so"));
  sound = sound && add_word (words, "-specs=/.", specs);
  free (specs);
  return sound;
}

/* Run the command with VALUES and the COUNT OPERANDS.  A bad profile is named
   in the words all the same, so that the compiler stops rather than build
   without hints.  */

static int
run (const struct mp_value *values, char **operands, size_t count)
{
  if (count)
    return usage_error ("unexpected '%s'; a profile is given as --use=FILE",
                        operands[0]);
  char *libraries = relocate (LIBDIR);
  char *plugin = find_plugin (values[CC].text, libraries);
  mp_buffer words = { 0 };
  bool sound = plugin && add_words (&words, values, plugin, libraries);
  if (plugin)
    printf ("%.*s\n", (int) words.length, (const char *) words.at);
  MP_RELEASE (words);
  free (plugin);
  free (libraries);
  return sound ? EXIT_SUCCESS : EXIT_FAILURE;
}

const struct command flags_command
    = { "flags",
        "",
        "Print the words to add when compiling and linking",
        "g++ -O2 -flto $(memprof flags --use=app.memprof) app.cc -o app",
        options,
        ARRAY_SIZE (options),
        run };
