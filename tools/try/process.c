/* SPDX-License-Identifier: GPL-3.0-or-later */
/* process.c -- run shell commands so that none of their processes is left.  */

#include "tools/try/process.h"

#include "profile/support/vec.h"
#include "tools/support/diagnostics.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum
{
  EXIT_NOT_FOUND = 127,
  EXIT_SIGNALLED = 128,
  POLL_MS = 10,
  GRACE_MS = 500
};

/* The signals that stop us.  They are blocked except while we wait.  */
static sigset_t stopping, usual_mask;
static volatile sig_atomic_t stop_signal;

static void
note_signal (int signal)
{
  stop_signal = signal;
}

void
supervise_children (void)
{
  static const int signals[] = { SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE };
  prctl (PR_SET_CHILD_SUBREAPER, 1);
  sigemptyset (&stopping);
  for (size_t i = 0; i < ARRAY_SIZE (signals); i++)
    if (signal (signals[i], note_signal) == SIG_IGN && signals[i] == SIGHUP)
      signal (SIGHUP, SIG_IGN);
    else
      sigaddset (&stopping, signals[i]);
  sigprocmask (SIG_BLOCK, &stopping, &usual_mask);
}

double
wall_seconds (void)
{
  struct timespec now;
  clock_gettime (CLOCK_MONOTONIC, &now);
  return (double) now.tv_sec + (double) now.tv_nsec / 1e9;
}

/* Return the number after LABEL in the FILE of the process PID, or 0.  */

static uint64_t
read_field (pid_t pid, const char *file, const char *label)
{
  char *path = xasprintf ("/proc/%d/%s", pid, file);
  FILE *stream = fopen (path, "re");
  uint64_t value = 0;
  for (char line[256]; stream && !value && fgets (line, sizeof line, stream);)
    if (!strncmp (line, label, strlen (label)))
      value = strtoull (line + strlen (label), NULL, 10);
  if (stream)
    fclose (stream);
  free (path);
  return value;
}

/* Set LIST to our descendants.  */

static void
list_descendants (mp_indices *list)
{
  MP_VEC (struct mp_span) others = { 0 };
  DIR *all = opendir ("/proc");
  for (struct dirent *entry; all && (entry = readdir (all));)
    {
      pid_t pid = (pid_t) strtol (entry->d_name, NULL, 10);
      if (pid)
        MP_PUSH (others,
                 (struct mp_span){ pid, read_field (pid, "status", "PPid:") });
    }
  if (all)
    closedir (all);
  list->length = 0;
  for (size_t i = 0; i <= list->length; i++)
    for (size_t j = 0; j < others.length; j++)
      if (others.at[j].count == (i ? list->at[i - 1] : (uint32_t) getpid ()))
        MP_PUSH (*list, others.at[j].first);
  MP_RELEASE (others);
}

uint64_t
resident_bytes (void)
{
  mp_indices list = { 0 };
  uint64_t kibibytes = 0;
  list_descendants (&list);
  for (size_t i = 0; i < list.length; i++)
    kibibytes += read_field ((pid_t) list.at[i], "smaps_rollup", "Pss:");
  MP_RELEASE (list);
  return kibibytes * 1024;
}

void
end_children (int signal, int ms)
{
  mp_indices list = { 0 };
  for (int waited = 0;; waited += POLL_MS)
    {
      pid_t ended;
      while ((ended = waitpid (-1, NULL, WNOHANG)) > 0)
        continue;
      if (ended < 0)
        break;
      list_descendants (&list);
      for (size_t i = 0; i < list.length && (!waited || waited >= ms); i++)
        {
          kill ((pid_t) list.at[i], waited >= ms ? SIGKILL : signal);
          kill ((pid_t) list.at[i], SIGCONT);
        }
      poll (NULL, 0, POLL_MS);
    }
  MP_RELEASE (list);
}

/* Make the file at PATH, opened with FLAGS, the descriptor NUMBER.  */

static bool
redirect (int number, const char *path, int flags)
{
  int fd = open (path, flags | O_CLOEXEC, DEFFILEMODE);
  return fd >= 0 && dup2 (fd, number) >= 0;
}

struct process
start_job (const struct job *job, int cpu)
{
  fflush (NULL);
  pid_t pid = fork ();
  if (!pid)
    {
      cpu_set_t cpus;
      CPU_ZERO (&cpus);
      CPU_SET (cpu < 0 ? 0 : cpu, &cpus);
      if (cpu >= 0)
        sched_setaffinity (0, sizeof cpus, &cpus);
      setpgid (0, 0);
      sigprocmask (SIG_SETMASK, &usual_mask, NULL);
      if (redirect (STDIN_FILENO, "/dev/null", O_RDONLY)
          && redirect (STDOUT_FILENO, job->output,
                       O_WRONLY | O_CREAT | O_TRUNC | O_APPEND)
          && redirect (STDERR_FILENO, job->errors,
                       O_WRONLY | O_CREAT | O_TRUNC | O_APPEND)
          && !chdir (job->directory) && !setenv ("PWD", job->directory, true)
          && !(job->variable && putenv (job->variable)))
        execl ("/bin/sh", "sh", "-c", job->command, (char *) NULL);
      perror (job->directory);
      _exit (EXIT_NOT_FOUND);
    }
  int descriptor = pid < 0 ? -1 : (int) syscall (SYS_pidfd_open, pid, 0);
  if (descriptor < 0)
    {
      fail ("cannot start a process: %s", strerror (errno));
      end_children (SIGKILL, 0);
      exit (EXIT_FAILURE);
    }
  setpgid (pid, pid);
  return (struct process){ .pid = pid, .descriptor = descriptor };
}

/* Wait for WHO, as for waitpid, and add its cost to PROCESS.  Return whether
   there was such a child.  */

static bool
reap (struct process *process, pid_t who)
{
  struct rusage usage;
  int status;
  pid_t pid = wait4 (who, &status, 0, &usage);
  if (pid < 0)
    return false;
  if (pid == process->pid)
    process->status = WIFEXITED (status) ? WEXITSTATUS (status)
                                         : EXIT_SIGNALLED + WTERMSIG (status);
  process->seconds
      += (double) (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec)
         + (double) (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
  if ((uint64_t) usage.ru_maxrss * 1024 > process->peak_bytes)
    process->peak_bytes = usage.ru_maxrss * 1024;
  return true;
}

/* Wait for so many MS as wait_for does, or until DESCRIPTOR is ready.  Return
   whether it is.  If we are told to stop meanwhile, do that.  */

static bool
pause_for (int descriptor, int ms)
{
  struct timespec limit = { ms / 1000, ms % 1000 * 1000000L };
  int ready = ppoll (&(struct pollfd){ descriptor, POLLIN, 0 }, 1,
                     ms < 0 ? NULL : &limit, &usual_mask);
  if (stop_signal)
    {
      end_children (SIGTERM, GRACE_MS);
      note ("stopped; the same command goes on from here");
      signal (stop_signal, SIG_DFL);
      raise (stop_signal);
      sigprocmask (SIG_UNBLOCK, &stopping, NULL);
      exit (EXIT_FAILURE);
    }
  return ready > 0;
}

bool
wait_for (struct process *process, int ms)
{
  /* A server that was left behind gets time to write its profile.  */
  enum
  {
    LINGERING_POLLS = 1000
  };
  while (!pause_for (process->descriptor, ms))
    if (ms >= 0)
      return false;
  close (process->descriptor);
  reap (process, process->pid);
  kill (-process->pid, SIGTERM);
  siginfo_t ended = { 0 };
  for (int polls = 0;
       polls < LINGERING_POLLS
       && !waitid (P_PGID, process->pid, &ended, WEXITED | WNOHANG | WNOWAIT);
       polls++)
    if (ended.si_pid)
      reap (process, ended.si_pid);
    else
      pause_for (-1, POLL_MS);
  kill (-process->pid, SIGKILL);
  while (reap (process, -process->pid))
    continue;
  return true;
}
