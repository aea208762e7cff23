/* SPDX-License-Identifier: GPL-3.0-or-later */
/* output-file.c -- write the output of a command without losing data.  */
#include "tools/support/output-file.h"
#include "profile/support/atomic-file.h"
#include "tools/support/diagnostics.h"
#include <errno.h>
#include <sys/stat.h>

bool
holds_profile (const char *path, enum mp_format *format)
{
  struct stat status;
  struct mp_input input;
  struct mp_error error;
  if (stat (path, &status) || !S_ISREG (status.st_mode)
      || !mp_input_open (&input, path, &error))
    return false;
  *format = input.format;
  /* Any text file is identified as YAML, so look for the top-level key
     too.  */
  bool holds = input.format != MP_FORMAT_YAML
               || memmem (input.data, input.size, "HeapProfileRecords:", 19);
  mp_input_close (&input);
  return holds;
}

int
write_file (const char *path, const void *data, size_t size)
{
  struct mp_atomic_file output;
  if (mp_atomic_file_open (&output, path))
    {
      fwrite (data, 1, size, output.stream);
      if (mp_atomic_file_commit (&output))
        return EXIT_SUCCESS;
    }
  return fail ("%s: %s; choose another path with -o", path, strerror (errno));
}
