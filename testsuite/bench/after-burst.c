/* SPDX-License-Identifier: GPL-3.0-or-later */
/* after-burst.c -- a library to preload, which waits for a second when the
   program ends.  It prints the anonymous kilobytes then, and after the
   allocator has been told to return all that it can.  */

#include <dlfcn.h>
#include <fcntl.h>
#include <malloc.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* This must not allocate, since that may start a purge.  */

static long
anonymous_kilobytes (void)
{
  char text[4096] = "";
  int fd = open ("/proc/self/smaps_rollup", O_RDONLY);
  const char *field = read (fd, text, sizeof text - 1) > 0
                          ? strstr (text, "Anonymous:")
                          : NULL;
  close (fd);
  return field ? strtol (field + strlen ("Anonymous:"), NULL, 10) : -1;
}

static void
purge (void)
{
  void (*collect) (bool) = dlsym (RTLD_DEFAULT, "mi_collect");
  int (*mallctl) (const char *, void *, size_t *, void *, size_t)
      = dlsym (RTLD_DEFAULT, "mallctl");
  if (collect)
    collect (true);
  else if (mallctl && !dlsym (RTLD_DEFAULT, "memprof_malloc"))
    {
      mallctl ("thread.tcache.flush", NULL, NULL, NULL, 0);
      mallctl ("arena.4096.purge", NULL, NULL, NULL, 0);
    }
  malloc_trim (0);
}

static __attribute__ ((destructor)) void
measure (void)
{
  sleep (1);
  long before = anonymous_kilobytes ();
  purge ();
  char line[80];
  write (STDERR_FILENO, line,
         snprintf (line, sizeof line, "\nafter the burst: %ld %ld\n", before,
                   anonymous_kilobytes ()));
}

void
_exit (int status)
{
  measure ();
  for (;;)
    syscall (SYS_exit_group, status);
}
