/* SPDX-License-Identifier: GPL-3.0-or-later */
/* directories.c -- make the directories that commands work in.  */

#include "tools/build/directories.h"

#include "profile/support/vec.h"
#include "tools/support/diagnostics.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Do as make_directories with PATH, in silence.  */

static bool
try_directories (const char *path)
{
  char *copy = concat (path, "/", NULL);
  for (char *slash = strchr (copy + 1, '/'); slash;
       slash = strchr (slash + 1, '/'))
    {
      *slash = '\0';
      mkdir (copy, ACCESSPERMS);
      *slash = '/';
    }
  bool made = !access (copy, W_OK);
  free (copy);
  return made;
}

bool
make_directories (const char *path)
{
  return try_directories (path)
         || !fail ("%s: %s; name a directory that you may write", path,
                   strerror (errno));
}

char *
cache_directory (const char *name)
{
  const char *cache = getenv ("XDG_CACHE_HOME");
  const char *home = getenv ("HOME");
  char *path = cache && *cache == '/' ? concat (cache, "/memprof/", name, NULL)
               : home && *home == '/' && !access (home, W_OK)
                   ? concat (home, "/.cache/memprof/", name, NULL)
                   : NULL;
  /* Build systems cannot take a compiler whose path has such characters.  */
  if (path && !strpbrk (path, " \t\n*?[:\"'") && try_directories (path))
    return path;
  free (path);

  /* A package's build has no home.  Others must not have made this one.  */
  struct stat status;
  path = xasprintf ("/var/tmp/memprof-%u", getuid ());
  mkdir (path, S_IRWXU);
  if (!lstat (path, &status) && S_ISDIR (status.st_mode)
      && status.st_uid == getuid ()
      && try_directories (path = reconcat (path, path, "/", name, NULL)))
    return path;
  fail ("%s: cannot use it, nor a cache in the home directory; set "
        "XDG_CACHE_HOME to a directory that you may write",
        path);
  free (path);
  return NULL;
}
