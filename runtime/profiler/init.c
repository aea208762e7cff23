/* SPDX-License-Identifier: MIT */
/* init.c -- start the profiler in a process, and dump on request.  */
#include "runtime/profiler/heap/shadow.h"
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char mp_library_name[] = "memprof";

struct mp_options mp_options = { .max_depth = 512, .sample_period = 4096 };
bool mp_forked;

/* The process that has a profile to write.  A child of vfork is another.  */
static pid_t owner;

bool
mp_dump (void)
{
  return owner == getpid () && mp_with_world_stopped (mp_write_dump);
}

int
memprof_dump (void)
{
  return mp_dump () ? 0 : -1;
}

void
memprof_reset (void)
{
  if (owner == getpid () && !mp_is_busy ())
    mp_with_world_stopped (mp_reset_profile);
}

/* Write the profile, with nobody to tell of the outcome.  */

static void
dump_ignoring_errors (void)
{
  mp_dump ();
}

static struct mp_timer timer = { .action = dump_ignoring_errors };

/* Return the signal that NAME gives by number or by name, or 0.  */

static int
parse_signal (const char *name)
{
  char *end;
  long number = strtol (name, &end, 10);
  if (!*end)
    return number > 0 && number < NSIG ? (int) number : 0;
  name += strncmp (name, "SIG", 3) ? 0 : 3;
  for (int signal = 1; signal < NSIG; signal++)
    if (sigabbrev_np (signal) && !strcmp (sigabbrev_np (signal), name))
      return signal;
  return 0;
}

/* Read MEMPROF_OPTIONS.  */

static void
mp_read_profiler_options (void)
{
  char signal_name[32] = "";
  struct mp_text signal = { .data = signal_name, .size = sizeof signal_name };
  const struct mp_option options[] = {
    { "path", .text = &mp_path_pattern },
    { "dump_signal", .text = &signal },
    { "dump_interval_ms", &timer.interval_ms, .maximum = UINT32_MAX },
    { "max_depth", &mp_options.max_depth, .maximum = MP_MAX_DEPTH },
    { "sample_period", &mp_options.sample_period, .maximum = 1 << 20 },
  };
  mp_parse_options ("MEMPROF_OPTIONS", options, MP_COUNT_OF (options));
  mp_options.max_depth += !mp_options.max_depth;
  mp_options.sample_period += !mp_options.sample_period;
  mp_options.dump_signal = *signal_name ? parse_signal (signal_name) : 0;
  if (*signal_name && !mp_options.dump_signal)
    mp_message ("MEMPROF_OPTIONS: ignoring dump_signal=", signal_name,
                "; it takes a signal such as USR1", NULL);
}

/* Return whether the program's malloc comes here.  */

static bool
owns_malloc (void)
{
  /* Through pointers, so that the calls are neither elided nor bound here.  */
  void *(*volatile allocate) (size_t) = malloc;
  void (*volatile release) (void *) = free;
  void *ptr = allocate (1);
  struct mp_header *header = mp_find_allocation ((uintptr_t) ptr);
  release (ptr);
  return header;
}

/* Give a forked child a profile of its own.  */

static void
start_child (void)
{
  bool interrupted = mp_drop_parent_threads ();
  mp_clear_counters ();
  mp_inherit_contexts (interrupted);
  mp_rename_for_child ();
  mp_forked = true;
  mp_epoch = mp_now ();
  owner = getpid ();
  mp_start_timer (&timer);
}

/* Whether the program has an operator new of its own.  */
static bool new_replaced;

/* Start the profiler.  What was allocated before is counted all the same.  */

static __attribute__ ((constructor)) void
start (void)
{
  int saved_errno = errno;
  mp_ignore_allocations (true);
  mp_read_profiler_options ();
  if (owns_malloc ())
    {
      owner = getpid ();
      new_replaced = mp_new_is_replaced ();
      mp_save_start_directory ();
      mp_intercept_signals ();
      pthread_atfork (NULL, NULL, start_child);
      at_quick_exit (dump_ignoring_errors);
      mp_start_timer (&timer);
    }
  else
    mp_message (program_invocation_short_name,
                " gets no profile, since its malloc is not the profiler's; "
                "link it with the words of "
                "'memprof flags --generate', and without another allocator or "
                "a sanitizer",
                NULL);
  mp_ignore_allocations (false);
  errno = saved_errno;
}

/* Write the profile at exit, after the destructors of all that links us.  */

static __attribute__ ((destructor)) void
finish (void)
{
  if (mp_dump () && new_replaced && !mp_forked
      && !mp_with_world_stopped (mp_saw_operator_new))
    mp_message (program_invocation_short_name,
                " replaces operator new, and the profile has its blocks only "
                "as far as it takes them "
                "from malloc; profile a build without the replacement",
                NULL);
}
