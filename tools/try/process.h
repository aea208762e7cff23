/* SPDX-License-Identifier: GPL-3.0-or-later */
/* process.h -- run shell commands so that none of their processes is left.  */

#ifndef MEMPROF_TOOLS_TRY_PROCESS_H
#define MEMPROF_TOOLS_TRY_PROCESS_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* A shell command to run.  */
struct job
{
  const char *command, *directory;
  /* The files for its standard output and its standard error.  */
  const char *output, *errors;
  /* A variable to set, as NAME=VALUE, or NULL.  */
  char *variable;
};

/* A job that has been started, in a process group of its own.  */
struct process
{
  pid_t pid;
  int descriptor;
  /* These are set at its end.  The status is as the shell gives it.  The CPU
     time is that of all its processes, and the memory that of the largest.  */
  int status;
  double seconds;
  uint64_t peak_bytes;
};

/* Adopt all orphans, and end them if this process is told to stop.  */
extern void supervise_children (void);

/* Start JOB, on CPU unless that is negative.  */
extern struct process start_job (const struct job *job, int cpu);

/* Wait for PROCESS for so many MS, or for ever if that is negative.  If it has
   ended, end the rest of its group and return true.  */
extern bool wait_for (struct process *process, int ms);

/* Send SIGNAL to all processes that are left, and wait for them for up to so
   many MS.  Then kill them.  */
extern void end_children (int signal, int ms);

/* Return the RAM of all children and their descendants.  */
extern uint64_t resident_bytes (void);

/* Return the seconds of a monotonic clock.  */
extern double wall_seconds (void);

#endif
