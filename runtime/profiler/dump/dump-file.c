/* SPDX-License-Identifier: MIT */
/* dump-file.c -- name the raw profile, and replace it atomically.
   This runs in signal handlers and must not be a cancellation point, so it
   makes its system calls directly.  */
#include "runtime/profiler/dump/dump-file.h"
#include "runtime/common/support/format.h"
#include "runtime/common/support/write.h"
#include "runtime/profiler/contexts/modules.h"
#include "runtime/profiler/dump/descriptors.h"
#include "runtime/profiler/state/containers.h"
#include "runtime/profiler/state/options.h"
#include "runtime/profiler/state/process.h"
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static const char default_name[] = "%e.%p.memprofraw";
static const char extension[] = ".memprofraw";

static char start_directory[PATH_MAX];

/* The profile's name, from the first dump of this process on.  */
static char name_buffer[PATH_MAX];
static struct mp_text name
    = { .data = name_buffer, .size = sizeof name_buffer };

static bool warned;

void
mp_save_start_directory (void)
{
  if (!getcwd (start_directory, sizeof start_directory))
    start_directory[0] = '\0';
}

void
mp_rename_for_child (void)
{
  name.length = 0;
  name.overflowed = false;
}

/* Append to the name the value of the variable whose name is the LENGTH bytes
   at VARIABLE.  */

static void
append_variable (const char *variable, size_t length)
{
  char buffer[NAME_MAX + 1];
  struct mp_text key = { .data = buffer, .size = sizeof buffer };
  mp_append_bytes (&key, variable, length);
  const char *value = secure_getenv (buffer);
  if (value)
    mp_append (&name, value);
}

/* Append NAME_TEMPLATE to the name, expanded.  Return whether it has the
   process id.  */

static bool
expand (const char *name_template)
{
  bool has_pid = false;
  for (; *name_template; name_template++)
    {
      const char *brace = !strncmp (name_template, "%q{", 3)
                              ? strchr (name_template, '}')
                              : NULL;
      if (brace)
        {
          append_variable (name_template + 3, brace - name_template - 3);
          name_template = brace;
        }
      else if (*name_template != '%' || !name_template[1]
               || !strchr ("pe%", name_template[1]))
        mp_append_bytes (&name, name_template, 1);
      else if (*++name_template == 'p')
        {
          mp_append_number (&name, getpid ());
          has_pid = true;
        }
      else
        mp_append (&name, *name_template == 'e' ? mp_program_name : "%");
    }
  return has_pid;
}

/* Make the name its first STEM bytes, a dot and NUMBER, and the extension if
   it HAD_EXTENSION.  */

static void
number_name (size_t stem, uint64_t number, bool had_extension)
{
  name.length = stem;
  mp_append (&name, ".");
  mp_append_number (&name, number);
  mp_append (&name, had_extension ? extension : "");
}

/* Choose the profile's name.  A name that is meant to be unique is made so: a
   child never takes its parent's, nor a program that of the one that ran in
   this process before exec.  */

static void
choose_name (void)
{
  const char *name_template
      = *mp_path_template ? mp_path_template : mp_compiled_template;
  bool unique = expand (name_template);
  if (name_buffer[0] != '/' || !name.length)
    {
      name.length = 0;
      mp_append (&name, start_directory);
      mp_append (&name, *start_directory ? "/" : "./");
      expand (name_template);
    }
  if (name_buffer[name.length - 1] == '/')
    unique = expand (default_name);

  size_t suffix = sizeof extension - 1;
  bool has_extension
      = name.length > suffix
        && !strcmp (name_buffer + name.length - suffix, extension);
  suffix *= has_extension;
  if (mp_forked && !unique)
    number_name (name.length - suffix, getpid (), has_extension);
  size_t stem = name.length - suffix;
  for (uint64_t number = 1; (unique || mp_forked) && !name.overflowed
                            && !access (name_buffer, F_OK);
       number++)
    number_name (stem, number, has_extension);
}

/* Create PATH, and the directories that it lacks.  Return its descriptor, or
   -1.  */

static int
create (char *path)
{
  enum
  {
    FLAGS = O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC
  };
  unlink (path);
  long fd = syscall (SYS_openat, AT_FDCWD, path, FLAGS, 0666);
  if (fd >= 0 || errno != ENOENT)
    return (int) fd;
  for (char *slash = strchr (path + 1, '/'); slash;
       slash = strchr (slash + 1, '/'))
    {
      *slash = '\0';
      mkdir (path, 0777);
      *slash = '/';
    }
  return (int) syscall (SYS_openat, AT_FDCWD, path, FLAGS, 0666);
}

/* Write the COUNT PIECES to FD, and close it.  Return 0, or an errno
   value.  */

static int
write_pieces (int fd, const struct mp_array *pieces, size_t count)
{
  int error = 0;
  for (size_t i = 0; i < count && !error; i++)
    error = mp_write_all (fd, pieces[i].data, pieces[i].length);
  return syscall (SYS_close, fd) && !error ? errno : error;
}

/* Replace the profile by the COUNT PIECES.  Return 0, or an errno value.  */

static int
replace_profile (const struct mp_array *pieces, size_t count)
{
  static char buffer[PATH_MAX];
  struct mp_text temporary = { .data = buffer, .size = sizeof buffer };
  mp_append (&temporary, name_buffer);
  mp_append (&temporary, ".");
  mp_append_number (&temporary, getpid ());
  mp_append (&temporary, ".tmp");
  if (name.overflowed || temporary.overflowed)
    return ENAMETOOLONG;

  /* A device, such as /dev/null, is written in place.  */
  struct stat status;
  bool special = !stat (name_buffer, &status) && !S_ISREG (status.st_mode);
  int fd = special ? (int) syscall (SYS_openat, AT_FDCWD, name_buffer,
                                    O_WRONLY | O_CLOEXEC)
                   : create (buffer);
  if (fd < 0)
    return errno;
  int error = write_pieces (fd, pieces, count);
  if (!special && !error && rename (buffer, name_buffer))
    error = errno;
  if (!special && error)
    unlink (buffer);
  return error;
}

struct job
{
  const struct mp_array *pieces;
  size_t count;
  int error;
};

/* Replace the profile as the job DATA says.  */

static int
run_job (void *data)
{
  struct job *job = data;
  job->error = replace_profile (job->pieces, job->count);
  return 0;
}

bool
mp_write_profile (const struct mp_array *pieces, size_t count)
{
  if (!name.length)
    choose_name ();
  struct job job = { pieces, count, 0 };
  mp_call_with_own_descriptors (run_job, &job);
  int error = job.error;
  if (error && !warned)
    mp_message ("cannot write ", name_buffer, ": ", strerrordesc_np (error),
                "; choose another place with MEMPROF_OPTIONS=path=PATTERN",
                NULL);
  warned |= error != 0;
  return !error;
}
