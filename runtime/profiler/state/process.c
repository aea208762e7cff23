/* SPDX-License-Identifier: MIT */
/* process.c -- which process the profile belongs to.  */
#include "runtime/profiler/state/process.h"
#include "runtime/profiler/state/clock.h"
#include <errno.h>
#include <limits.h>
#include <sys/mman.h>
#include <unistd.h>

char mp_program_name[NAME_MAX + 1];

pid_t mp_profiled_pid;
bool mp_forked;

struct mp_forks *mp_forks;

/* The count that the parent keeps.  */
static struct mp_forks *parent_forks;

void
mp_count_fork (void)
{
  if (!mp_forks)
    {
      int saved_errno = errno;
      void *shared = mmap (NULL, sizeof *mp_forks, PROT_READ | PROT_WRITE,
                           MAP_SHARED | MAP_ANONYMOUS, -1, 0);
      errno = saved_errno;
      if (shared == MAP_FAILED)
        return;
      mp_forks = shared;
    }
  mp_forks->workers++;
  mp_forks->logical = mp_logical_time;
}

void
mp_become_child (void)
{
  mp_forked = true;
  mp_profiled_pid = getpid ();
  parent_forks = mp_forks;
  mp_forks = NULL;
}

void
mp_report_no_work (void)
{
  if (parent_forks)
    parent_forks->workers--;
  parent_forks = NULL;
}
