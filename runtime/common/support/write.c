/* SPDX-License-Identifier: MIT */
/* write.c -- write files and messages without disturbing the program.  The
   system calls are made directly, since the C library's are cancellation
   points.  */
#include "runtime/common/support/write.h"
#include "runtime/common/support/format.h"
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The file that standard error was at start-up.  It is valid if NOTED.  */
static struct stat first_stderr;
static bool noted;

int
mp_write_all (int fd, const void *data, size_t size)
{
  sigset_t raised;
  sigset_t before;
  sigset_t pending;
  sigemptyset (&raised);
  sigaddset (&raised, SIGPIPE);
  sigaddset (&raised, SIGXFSZ);
  pthread_sigmask (SIG_BLOCK, &raised, &before);
  sigpending (&pending);

  int error = 0;
  for (size_t done = 0; done < size && !error;)
    {
      long written
          = syscall (SYS_write, fd, (const char *) data + done, size - done);
      if (written >= 0)
        done += written;
      else if (errno != EINTR)
        error = errno;
    }

  int signal = error == EPIPE ? SIGPIPE : error == EFBIG ? SIGXFSZ : 0;
  if (signal && !sigismember (&pending, signal))
    {
      sigemptyset (&raised);
      sigaddset (&raised, signal);
      syscall (SYS_rt_sigtimedwait, &raised, NULL, &(struct timespec){ 0 },
               NSIG / 8);
    }
  pthread_sigmask (SIG_SETMASK, &before, NULL);
  return error;
}

/* Note which file standard error is.  */

static __attribute__ ((constructor (101))) void
note_stderr (void)
{
  int saved_errno = errno;
  fstat (STDERR_FILENO, &first_stderr);
  noted = true;
  errno = saved_errno;
}

/* Return whether descriptor 2 is still meant for messages.  The program may
   have closed it and opened a data file.  A terminal, or a file that is open
   for appending, is assumed not to hold data.  */

static bool
stderr_takes_messages (void)
{
  struct stat now;
  return !noted
         || (!fstat (STDERR_FILENO, &now)
             && ((now.st_dev == first_stderr.st_dev
                  && now.st_ino == first_stderr.st_ino)
                 || isatty (STDERR_FILENO)
                 || fcntl (STDERR_FILENO, F_GETFL) & O_APPEND));
}

void
mp_message (const char *first, ...)
{
  char line[1024];
  struct mp_text text = { .data = line, .size = sizeof line };
  int saved_errno = errno;
  va_list parts;
  mp_append (&text, mp_library_name);
  mp_append (&text, ": ");
  va_start (parts, first);
  for (const char *part = first; part; part = va_arg (parts, const char *))
    mp_append (&text, part);
  va_end (parts);
  line[text.length] = '\n';
  if (stderr_takes_messages ())
    mp_write_all (STDERR_FILENO, line, text.length + 1);
  errno = saved_errno;
}
