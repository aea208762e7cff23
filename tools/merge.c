/* merge.c -- memprof merge: add profiles up.  */
#include "profile/merge.h"
#include "profile/output.h"
#include "tools/command.h"
#include <errno.h>
#include <sys/stat.h>

enum
{
  OUTPUT
};

static const struct mp_option options[] = {
  [OUTPUT] = { "output", MP_TEXT, "FILE", NULL, 0,
               "write the sum to FILE; also -o FILE" },
};

/* Return whether the file at PATH is a raw profile.  */

static bool
is_raw_profile (const char *path)
{
  struct stat status;
  struct mp_input input;
  struct mp_error error;
  if (stat (path, &status) || !S_ISREG (status.st_mode)
      || !mp_input_open (&input, path, &error))
    return false;
  bool raw = input.format == MP_FORMAT_RAW;
  mp_input_close (&input);
  return raw;
}

/* Write MERGER to PATH, and return the exit status.  */

static int
write_sum (struct mp_merger *merger, const char *path)
{
  mp_buffer image = { 0 };
  struct mp_output output;
  mp_merger_write (merger, &image);
  bool written = mp_output_open (&output, path);
  if (written)
    {
      fwrite (image.at, 1, image.length, output.stream);
      written = mp_output_commit (&output);
    }
  int cause = errno;
  MP_RELEASE (image);
  return written ? EXIT_SUCCESS
                 : fail ("%s: %s; choose another place with -o", path,
                         strerror (cause));
}

/* Run the command with VALUES and the COUNT PATHS.  */

static int
run (const struct mp_value *values, char **paths, size_t count)
{
  if (!values[OUTPUT].given)
    return misuse ("no output given; add -o FILE");
  if (!count)
    return misuse ("no profiles given; run the profiling build, and name its "
                   ".memprofraw files");
  /* "-o *.memprofraw" would destroy the first run.  */
  if (is_raw_profile (values[OUTPUT].text))
    return misuse ("%s: the output is a raw profile, which would be lost; "
                   "give -o another name",
                   values[OUTPUT].text);

  struct mp_merger merger;
  int status = EXIT_SUCCESS;
  mp_merger_init (&merger);
  for (size_t i = 0; i < count && !status; i++)
    {
      struct mp_input input;
      struct mp_error error;
      if (!mp_input_open (&input, paths[i], &error)
          || !mp_merge_input (&merger, &input, &error))
        status = reject_profile (paths[i], &error);
    }
  if (!status)
    status = write_sum (&merger, values[OUTPUT].text);
  mp_merger_release (&merger);
  return status;
}

const struct command merge_command
    = { "merge",
        " -o FILE PROFILE...",
        "Add up raw and merged profiles",
        "memprof merge -o app.memprof *.memprofraw",
        options,
        ARRAY_SIZE (options),
        run };
