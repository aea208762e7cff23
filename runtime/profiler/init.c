/* SPDX-License-Identifier: MIT */
/* init.c -- start the profiler in a process, and dump on request.  */
#include "runtime/common/support/timer.h"
#include "runtime/common/support/write.h"
#include "runtime/profiler/contexts/context-tree.h"
#include "runtime/profiler/contexts/raw-tables.h"
#include "runtime/profiler/dump/dump-file.h"
#include "runtime/profiler/dump/dump.h"
#include "runtime/profiler/heap/sample.h"
#include "runtime/profiler/heap/shadow.h"
#include "runtime/profiler/intercept/intercept-signal.h"
#include "runtime/profiler/intercept/replaced-new.h"
#include "runtime/profiler/state/clock.h"
#include "runtime/profiler/state/options.h"
#include "runtime/profiler/state/process.h"
#include "runtime/profiler/state/threads.h"
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

const char mp_library_name[] = "memprof";

/* Write the profile, with nobody to tell of the outcome.  */

static void
dump_ignoring_errors (void)
{
  mp_dump ();
}

static struct mp_timer timer = { .action = dump_ignoring_errors };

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
  mp_clear_counters (mp_context_count);
  mp_inherit_contexts (interrupted);
  mp_rename_for_child ();
  mp_forked = true;
  mp_epoch = mp_now ();
  mp_profiled_pid = getpid ();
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
  timer.interval_ms = mp_options.dump_interval_ms;
  if (owns_malloc ())
    {
      mp_profiled_pid = getpid ();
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
