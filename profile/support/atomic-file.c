/* SPDX-License-Identifier: GPL-3.0-or-later */
/* atomic-file.c -- replace a file atomically.  */
#include "profile/support/atomic-file.h"
#include "profile/support/vec.h"
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

/* Free the names of OUTPUT, and return SUCCEEDED with errno unchanged.  */

static bool
finish (struct mp_atomic_file *output, bool succeeded)
{
  int cause = errno;
  if (!succeeded && output->temporary)
    unlink (output->temporary);
  free (output->path);
  free (output->temporary);
  errno = cause;
  return succeeded;
}

bool
mp_atomic_file_open (struct mp_atomic_file *output, const char *path)
{
  struct stat status;
  bool special = !stat (path, &status) && !S_ISREG (status.st_mode);
  /* Resolve a symbolic link, so that its target is replaced and the link
     stays.  */
  *output = (struct mp_atomic_file){ .path = special ? xstrdup (path)
                                                     : lrealpath (path) };
  if (!special)
    {
      output->temporary
          = xasprintf ("%s.%ld.tmp", output->path, (long) getpid ());
      unlink (output->temporary);
    }
  output->stream
      = special ? fopen (path, "we") : fopen (output->temporary, "wxe");
  return output->stream || finish (output, false);
}

bool
mp_atomic_file_commit (struct mp_atomic_file *output)
{
  bool written = !ferror (output->stream);
  written &= !fclose (output->stream);
  return finish (output,
                 written
                     && (!output->temporary
                         || !rename (output->temporary, output->path)));
}
