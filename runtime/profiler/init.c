/* SPDX-License-Identifier: MIT */
/* init.c -- start and finish libmemprof-rt, the heap profiler.

   The profiler records, for each calling context that allocates, how many
   bytes it allocates, how long they live and how often they are accessed.
   Instrumented code helps by keeping two thread-local variables: a hash of its
   call stack, the context hash, and a sampling counter that each access
   decrements.

   Each directory is a stage, and uses only those before it.

   state/ has the options, the clocks and each thread's state.  A thread
   brackets its updates with mp_enter and mp_leave, so that a dump can stop it
   at a consistent point.

   contexts/ turns a context hash into a context.  The first time that a hash
   is seen, the stack is unwound, and the callsite tables of the modules
   translate the return addresses into source locations.

   heap/ allocates from glibc, or from jemalloc if the program links it, and
   puts a header with the context before each allocation.  When the sampling
   counter runs out, shadow memory leads from the accessed address to that
   header, which counts the accesses.  free adds the header to the freeing
   thread's counters for the context, so threads share nothing that they write
   often.  It also keeps the timeline, and what tells use from idleness: a log
   of the latest samples, and when freed allocations lived.  In bursts it
   traces all accesses, to find the loads that wait.

   dump/ stops all threads, sums their counters, adds the live allocations as
   if they were freed now, finds the steady state and what was used in it, and
   writes the raw profile.  It changes no counter, so every dump counts each
   allocation exactly once.

   intercept/ replaces functions of the C library: malloc and free, the string
   functions, whose accesses count too, and those that end the process or
   unload a module.

   A header lives as long as its allocation.  A module's callsite table lives
   until dlclose, so what a context needs is copied from it at once.  Contexts,
   the raw tables, shadow memory and thread states last as long as the process.
   The counters are cleared by memprof_reset and in a forked child, which
   writes a profile of its own.  The sums and the compacted tables exist only
   during a dump.

   All of the profiler's own memory is static or comes from mmap, and a dump is
   safe in a signal handler.  */
#include "runtime/common/support/timer.h"
#include "runtime/common/support/format.h"
#include "runtime/common/support/write.h"
#include "runtime/profiler/contexts/context-tree.h"
#include "runtime/profiler/contexts/raw-tables.h"
#include "runtime/profiler/dump/dump-file.h"
#include "runtime/profiler/dump/dump.h"
#include "runtime/profiler/dump/parts.h"
#include "runtime/profiler/heap/allocations.h"
#include "runtime/profiler/heap/sample.h"
#include "runtime/profiler/heap/shadow.h"
#include "runtime/profiler/heap/timeline.h"
#include "runtime/profiler/intercept/start.h"
#include "runtime/profiler/state/clock.h"
#include "runtime/profiler/state/options.h"
#include "runtime/profiler/state/process.h"
#include "runtime/profiler/state/threads.h"
#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/single_threaded.h>
#include <unistd.h>

const char mp_library_name[] = "memprof";

/* Write the profile, for a caller that cannot use the result.  */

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
  /* Call through pointers, so that the compiler neither removes the calls nor
     binds them to our definitions.  */
  void *(*volatile allocate) (size_t) = malloc;
  void (*volatile release) (void *) = free;
  void *ptr = allocate (1);
  struct mp_header *header = mp_find_allocation ((uintptr_t) ptr);
  release (ptr);
  return header;
}

static void
prepare_fork (void)
{
  mp_count_fork ();
  mp_take_stamp (&mp_fork_stamp);
}

/* Give a forked child a profile of its own.  */

static void
start_child (void)
{
  bool interrupted = mp_drop_parent_threads ();
  mp_start_history ();
  mp_clear_loads ();
  mp_inherit_contexts (interrupted);
  mp_rename_for_child ();
  mp_become_child ();
  mp_forget_own_threads ();
  mp_start_timer (&timer);
}

/* Whether the program has an operator new of its own.  */
static bool new_replaced;

/* Keep what the dynamic linker allocates for the lookups of dlsym.c out of the
   profile.  They have the first priority that is not reserved.  */

/* NOLINTNEXTLINE(clang-diagnostic-unknown-warning-option) */
#pragma GCC diagnostic ignored "-Wprio-ctor-dtor"
static __attribute__ ((constructor (100))) void
prepare (void)
{
  int saved_errno = errno;
  mp_ignore_allocations (true);
  errno = saved_errno;
}

/* Start the profiler.  Allocations that were made earlier are counted too.  */

static __attribute__ ((constructor)) void
start (void)
{
  int saved_errno = errno;
  mp_read_profiler_options ();
  mp_append (&(struct mp_text){ .data = mp_program_name,
                                .size = sizeof mp_program_name },
             program_invocation_short_name);
  timer.interval_ms = mp_options.dump_interval_ms;
  if (owns_malloc ())
    {
      mp_profiled_pid = getpid ();
      new_replaced = mp_new_is_replaced ();
      mp_save_start_directory ();
      mp_intercept_signals ();
      pthread_atfork (prepare_fork, NULL, start_child);
      at_quick_exit (dump_ignoring_errors);
      mp_start_timer (&timer);
    }
  else
    {
      Dl_info self = { .dli_fname = "libmemprof-rt.so.0" };
      dladdr (&timer, &self);
      mp_message (mp_program_name,
                  " gets no profile, since its malloc is not the profiler's; "
                  "link it with the flags from "
                  "'memprof flags --generate', and without another allocator "
                  "or a sanitizer; or, if it only loads a profiled library, "
                  "preload the profiler with LD_PRELOAD=",
                  self.dli_fname, NULL);
    }
  mp_ignore_allocations (false);
  errno = saved_errno;
}

/* Write the profile at exit.  This runs after the destructors of every module
   that links us.  */

static __attribute__ ((destructor)) void
finish (void)
{
  /* Let a large dump have the pages that the program has freed.  */
  if (mp_context_count > MP_CHUNK_LENGTH && mp_profiled_pid == getpid ()
      && __libc_single_threaded && !mp_is_busy ())
    malloc_trim (0);
  if (mp_dump () && new_replaced && !mp_forked
      && !mp_with_world_stopped (mp_saw_operator_new))
    mp_message (mp_program_name,
                " replaces operator new, and the profile has only those of "
                "its allocations that come from malloc; profile a build "
                "without the replacement",
                NULL);
}
