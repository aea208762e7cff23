/* SPDX-License-Identifier: GPL-3.0-or-later */
/* wrappers.c -- put our flags into each call of GCC that a command makes.

   A directory at the front of PATH has a script for each name of GCC.  Build
   systems remember the compiler's path, so the scripts stay in the user's
   cache and have no flags of their own.  Those are in the next directory of
   PATH, without which a script only runs the compiler.  That one stays too:
   Libtool saves PATH, and links again when a program is run or installed.  */

#include "tools/build/wrappers.h"

#include "profile/support/bytes.h"
#include "profile/support/hash.h"
#include "tools/build/flags.h"
#include "tools/support/diagnostics.h"
#include "tools/build/environment.h"
#include "tools/build/directories.h"
#include "tools/support/output-file.h"
#include "tools/support/terminal.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <regex.h>
#include <sys/stat.h>
#include <unistd.h>

struct wrappers
{
  const struct mp_value *values;
  /* The directory of this command's flags.  */
  char *state;
  /* The directory of all scripts and flags, and the names of GCC.  */
  char *root;
  regex_t names;
  /* The flags of all compilers, for compiler caches.  */
  char *all_flags;
  bool failed;
};

/* Write TEXT to the file NAME among the flags of WRAPPERS.  */

static void
write_text (struct wrappers *wrappers, const char *name, const char *text)
{
  char *path = concat (wrappers->state, "/", name, NULL);
  wrappers->failed |= write_file (path, text, strlen (text));
  free (path);
}

/* Give the compiler at PATH its flags under KEY.  Return whether it is
   GCC.  */

static bool
write_flags (struct wrappers *wrappers, const char *path, const char *key)
{
  char *problem;
  char *command = shell_quote (path);
  char *plugin = find_plugin (command, &problem);
  bool is_gcc = plugin || problem;
  bool valid = true;
  char *text = plugin ? make_flags (wrappers->values, plugin, &valid)
                      : concat ("memprof: ", problem, NULL);
  text = reconcat (text, text, "\n", NULL);
  wrappers->failed |= !valid;
  if (is_gcc)
    write_text (wrappers, key, text);
  if (plugin && !strstr (wrappers->all_flags, text))
    wrappers->all_flags
        = reconcat (wrappers->all_flags, wrappers->all_flags, text, NULL);
  free (text);
  free (plugin);
  free (problem);
  free (command);
  return is_gcc;
}

/* Give the compiler at PATH a script in DIRECTORY, if it is GCC.  Return
   whether it is.  */

static bool
wrap (struct wrappers *wrappers, const char *path, const char *directory)
{
  char key[sizeof (uint64_t) * 2 + 1];
  snprintf (key, sizeof key, "%016" PRIx64, mp_hash_string (path));
  if (wrappers->failed || !write_flags (wrappers, path, key))
    return false;
  char *libraries = library_directory ();
  char *helper = concat (libraries, "/memprof/gcc-wrapper", NULL);
  char *words[] = { shell_quote (helper), shell_quote (wrappers->root),
                    shell_quote (path) };
  char *text
      = xasprintf ("#!/bin/sh\ncase $PATH in *%s/flags-*) exec "
                   "/bin/sh %s %s %s %s \"$@\"; esac\nexec %s \"$@\"\n",
                   words[1], words[0], words[1], key, words[2], words[2]);
  char *script = concat (directory, "/", lbasename (path), NULL);
  /* ccache goes by the script's time.  */
  if (access (script, X_OK))
    wrappers->failed
        |= !make_directories (directory)
           || write_file (script, text, strlen (text))
           || chmod (script, S_IRWXU | S_IRGRP | S_IXGRP | S_IROTH | S_IXOTH);
  free (script);
  free (text);
  for (size_t i = 0; i < ARRAY_SIZE (words); i++)
    free (words[i]);
  free (helper);
  free (libraries);
  return true;
}

/* Return the directory of WRAPPERS that has the KIND of files for TEXT.  */

static char *
directory_for (const struct wrappers *wrappers, const char *kind,
               const char *text)
{
  char *libraries = library_directory ();
  char *directory
      = xasprintf ("%s/%s-%016" PRIx64, wrappers->root, kind,
                   mp_hash_string (text) + 3 * mp_hash_string (libraries));
  free (libraries);
  return directory;
}

static bool
is_compiler (const struct wrappers *wrappers, const char *path)
{
  return !regexec (&wrappers->names, lbasename (path), 0, NULL, 0)
         && !access (path, X_OK)
         && strncmp (path, wrappers->root, strlen (wrappers->root)) != 0;
}

/* Wrap the first compiler of each name in PATH, and put the scripts there.  */

static void
wrap_search_path (struct wrappers *wrappers)
{
  const char *search = getenv ("PATH") ? getenv ("PATH") : "/usr/bin:/bin";
  char *copy = xstrdup (search);
  char *found = xstrdup ("");
  for (char *rest = copy, *place; (place = strsep (&rest, ":"));)
    {
      struct dirent **entries = NULL;
      int count
          = *place == '/' ? scandir (place, &entries, NULL, alphasort) : 0;
      for (int i = 0; i < count; i++)
        {
          char *line = concat (place, "/", entries[i]->d_name, NULL);
          bool wanted = is_compiler (wrappers, line);
          line = reconcat (line, line, "\n", NULL);
          if (wanted && !strstr (found, line + strlen (place)))
            found = reconcat (found, found, line, NULL);
          free (line);
          free (entries[i]);
        }
      free (entries);
    }
  char *directory = directory_for (wrappers, "scripts", found);
  for (char *rest = found; rest && *rest;)
    wrap (wrappers, strsep (&rest, "\n"), directory);
  char *extended = concat (directory, ":", wrappers->state, ":", search, NULL);
  setenv ("PATH", extended, true);
  free (extended);
  free (directory);
  free (found);
  free (copy);
}

/* Return TEXT with a script for each word that is the path of a GCC.  The
   caller frees it.  */

static char *
wrap_words (struct wrappers *wrappers, const char *text)
{
  char *result = xstrdup ("");
  while (*text)
    {
      size_t length = strcspn (text, " =;\"'");
      char *word = xstrndup (text, length);
      char *directory = directory_for (wrappers, "scripts", word);
      char separator[] = { text[length], '\0' };
      bool wrapped = *word == '/' && is_compiler (wrappers, word)
                     && wrap (wrappers, word, directory);
      result
          = reconcat (result, result, wrapped ? directory : "",
                      wrapped ? strrchr (word, '/') : word, separator, NULL);
      text += length + strlen (separator);
      free (directory);
      free (word);
    }
  return result;
}

/* Make the directory for the flags of WRAPPERS.  The same options in the same
   place get the same one again, so that the cache does not grow.  */

static bool
make_state (struct wrappers *wrappers)
{
  char *text = xstrdup (getpwd ());
  for (size_t i = 0; i < FLAG_OPTIONS; i++)
    text = reconcat (text, text, wrappers->values[i].given ? "\n+" : "\n",
                     wrappers->values[i].text, NULL);
  wrappers->state = directory_for (wrappers, "flags", text);
  free (text);
  return make_directories (wrappers->state);
}

bool
install_wrappers (const struct mp_value *values, char **command)
{
  static const char *const variables[] = { "CC", "CXX" };
  struct wrappers wrappers = { .values = values,
                               .root = cache_directory ("wrappers"),
                               .all_flags = xstrdup ("") };
  regcomp (&wrappers.names, "^(.+-)?(gcc|g\\+\\+|cc|c\\+\\+)(-[0-9.]+)?$",
           REG_EXTENDED | REG_NOSUB);
  wrappers.failed = !wrappers.root || !make_state (&wrappers);
  for (size_t i = 0; i < ARRAY_SIZE (variables) && !wrappers.failed; i++)
    {
      const char *old = getenv (variables[i]);
      char *value = old ? wrap_words (&wrappers, old) : NULL;
      if (value)
        setenv (variables[i], value, true);
      free (value);
    }
  for (; *command && !wrappers.failed; command++)
    *command = wrap_words (&wrappers, *command);
  if (!wrappers.failed)
    {
      wrap_search_path (&wrappers);
      write_text (&wrappers, "all", wrappers.all_flags);
      /* A compiler cache that runs a script does not see the flags.  */
      char *all = concat (wrappers.state, "/all", NULL);
      extend_variable ("CCACHE_EXTRAFILES", all, "");
      extend_variable ("SCCACHE_EXTRAFILES", all, "");
      free (all);
    }
  free (wrappers.state);
  regfree (&wrappers.names);
  free (wrappers.all_flags);
  free (wrappers.root);
  return !wrappers.failed;
}
