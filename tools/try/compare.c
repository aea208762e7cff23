/* SPDX-License-Identifier: GPL-3.0-or-later */
/* compare.c -- time one command with several builds.

   On a shared machine two runs of one command differ by more than builds do.
   So the runs of a round take turns on one CPU, and the load of the moment
   slows all alike.  A command that needs more CPUs, or fails beside its
   copies, runs by itself in a changing order.  Each round gives one ratio.  */

#include "tools/try/compare.h"

#include "tools/build/hash-file.h"

#include <math.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/sysinfo.h>
#include <unistd.h>

enum
{
  /* Each turn starts with cold caches, so shorter ones would hide what
     placement gains.  */
  TURN_MS = 100,
  SAMPLING_MS = 20,
  MIN_ROUNDS = 3,
  /* With fewer rounds an interval may be narrow by chance.  */
  ENOUGH_ROUNDS = 10,
  DAEMON_GRACE_MS = 2000
};

/* An interval of this half-width is narrow enough.  */
#define PRECISION 0.01

/* A command takes turns only if its CPU time over its wall time is within
   these.  One that waits would do so during the others' turns.  */
#define MIN_LOAD 0.4
#define MAX_LOAD 1.15

/* The wall time and the CPU time of the plain build's last lone run.  */
static double lone_wall, lone_cpu;

void
run_once (struct comparison *comparison)
{
  struct arm *arms = comparison->arms.at;
  for (struct arm *arm = arms; arm < arms + comparison->arms.length; arm++)
    {
      struct process process = start_job (&arm->job, -1);
      while (!wait_for (&process, SAMPLING_MS))
        {
          uint64_t bytes = resident_bytes ();
          arm->peak_bytes = bytes > arm->peak_bytes ? bytes : arm->peak_bytes;
        }
      end_children (SIGTERM, DAEMON_GRACE_MS);
      if (process.peak_bytes > arm->peak_bytes)
        arm->peak_bytes = process.peak_bytes;
      arm->status = process.status;
      arm->digest = hash_file (arm->job.output);
      if (arms->status)
        return;
    }
  double start = wall_seconds ();
  struct process process = start_job (&arms->job, -1);
  wait_for (&process, -1);
  lone_wall = wall_seconds () - start;
  lone_cpu = process.seconds;
  end_children (SIGTERM, DAEMON_GRACE_MS);
  comparison->repeats_output = hash_file (arms->job.output) == arms->digest;
}

/* Return whether the arms of COMPARISON can take turns.  */

static bool
can_take_turns (const struct comparison *comparison)
{
  struct sysinfo system;
  uint64_t bytes = 0;
  for (size_t i = 0; i < comparison->arms.length; i++)
    bytes += comparison->arms.at[i].peak_bytes;
  return lone_cpu * 1000 > TURN_MS && lone_cpu > MIN_LOAD * lone_wall
         && lone_cpu < MAX_LOAD * lone_wall && !sysinfo (&system)
         && bytes < (uint64_t) system.totalram * system.mem_unit / 4;
}

/* Run a round of COMPARISON, in an order that depends on its NUMBER.  Return
   an arm that has failed, or NULL.  */

static const struct arm *
run_round (struct comparison *comparison, size_t number)
{
  size_t count = comparison->arms.length;
  struct process *processes = XCNEWVEC (struct process, count);
  const struct arm *failed = NULL;
  int cpu = comparison->in_turns ? sched_getcpu () : -1;
  for (size_t left = count, step = 0; left && !failed; step++)
    {
      size_t index
          = (number / 2 + (number % 2 ? count - step % count : step)) % count;
      struct arm *arm = &comparison->arms.at[index];
      struct process *process = &processes[index];
      if (arm->seconds.length > number)
        continue;
      if (process->pid)
        kill (-process->pid, SIGCONT);
      else
        *process = start_job (&arm->job, cpu);
      if (!wait_for (process, cpu < 0 ? -1 : TURN_MS))
        {
          kill (-process->pid, SIGSTOP);
          continue;
        }
      process->pid = 0;
      left--;
      MP_PUSH (arm->seconds, fmax (process->seconds, 1e-6));
      if (cpu < 0)
        end_children (SIGTERM, DAEMON_GRACE_MS);
      /* Copies that share a file may spoil each other's work.  */
      if (process->status
          || (cpu >= 0 && comparison->repeats_output
              && hash_file (arm->job.output) != arm->digest))
        failed = arm;
      arm->status = process->status;
    }
  end_children (SIGTERM, DAEMON_GRACE_MS);
  for (size_t i = 0; i < count; i++)
    if (processes[i].pid)
      close (processes[i].descriptor);
  free (processes);
  return failed;
}

struct estimate
estimate_time (const struct arm *arm, const struct arm *baseline)
{
  /* Student's t, from one degree of freedom up.  */
  static const double student[]
      = { 12.71, 4.30, 3.18, 2.78, 2.57, 2.45, 2.36, 2.31, 2.26 };
  size_t count = arm->seconds.length;
  double sum = 0;
  double squares = 0;
  for (size_t i = 0; i < count; i++)
    {
      double value = log (arm->seconds.at[i]
                          / (baseline ? baseline->seconds.at[i] : 1));
      sum += value;
      squares += value * value;
    }
  double n = (double) count;
  double mean = sum / n;
  double t
      = count - 2 < ARRAY_SIZE (student) ? student[count - 2] : 1.96 + 2.7 / n;
  double margin = t * sqrt (fmax (squares - sum * mean, 0) / (n - 1) / n);
  return (struct estimate){ exp (mean), exp (mean - margin),
                            exp (mean + margin) };
}

/* Return whether the last arm of COMPARISON is known well against each other
   one.  */

static bool
is_precise (const struct comparison *comparison)
{
  const struct arm *last = &comparison->arms.at[comparison->arms.length - 1];
  bool precise = last->seconds.length >= ENOUGH_ROUNDS;
  for (const struct arm *arm = comparison->arms.at; precise && arm < last;
       arm++)
    {
      struct estimate ratio = estimate_time (last, arm);
      precise = ratio.high / ratio.value <= 1 + PRECISION;
    }
  return precise;
}

const struct arm *
time_arms (struct comparison *comparison, double seconds)
{
  double end = wall_seconds () + seconds;
  double longest = 0;
  comparison->in_turns = can_take_turns (comparison);
  for (size_t round = 0;
       round < MIN_ROUNDS
       || (wall_seconds () + longest < end && !is_precise (comparison));)
    {
      double start = wall_seconds ();
      if (isatty (STDERR_FILENO))
        fprintf (stderr, "\033[Kround %zu\r", round + 1);
      const struct arm *failed = run_round (comparison, round++);
      longest = fmax (longest, wall_seconds () - start);
      if (failed && !comparison->in_turns)
        return failed;
      if (!failed)
        continue;
      comparison->in_turns = false;
      for (size_t i = round = 0; i < comparison->arms.length; i++)
        comparison->arms.at[i].seconds.length = 0;
    }
  if (isatty (STDERR_FILENO))
    fputs ("\033[K", stderr);
  return NULL;
}
