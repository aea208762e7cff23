/* SPDX-License-Identifier: MIT */
/* init.c -- find out who owns malloc, and start the allocator.  */
#include "runtime/allocator/allocator.h"
#include <pthread.h>
#include <stdlib.h>

struct mp_routing mp_routing = { .free = mp_release_warm };

static struct mp_timer advice_timer = { .action = mp_advise_cold_heap };

/* The blocks that the probe saw us return and get back.  */
static void *volatile probed_malloc, *volatile probed_free;

/* Do as malloc with SIZE, and as free with BLOCK, and take note.  */

static void *
probing_malloc (size_t size)
{
  return probed_malloc = mp_allocate (size, 1, MP_RAW_NO_HINT, false);
}

static void
probing_free (void *block)
{
  probed_free = block;
  mp_release_warm (block);
}

/* Return whether a block of the program's malloc is ours, unchanged, and comes
   back to us from its free.  The symbols' addresses would not tell, since a
   program may have stubs of its own for them.  */

static bool
probe_ownership (void)
{
  void *(*volatile allocate) (size_t) = malloc;
  void (*volatile release) (void *) = free;
  void *(*usual_malloc) (size_t) = mp_thread_malloc;
  mp_thread_malloc = probing_malloc;
  void *block = allocate (1);
  mp_thread_malloc = usual_malloc;
  mp_routing.malloc = usual_malloc;
  bool ours = block && block == probed_malloc;

  mp_routing.free = probing_free;
  uintptr_t address = (uintptr_t) block;
  release (block);
  mp_routing.free = mp_release_warm;
  return ours && address == (uintptr_t) probed_free;
}

/* Give a forked child its own statistics and timer.  */

static void
start_child (void)
{
  mp_clear_stats ();
  mp_start_timer (&advice_timer);
}

/* Start the allocator, before the constructors of a static link's program.  */

static __attribute__ ((constructor (101))) void
start (void)
{
  int saved_errno = errno;
  bool owns_malloc = probe_ownership ();
  if (owns_malloc)
    mp_find_jemalloc ();
  mp_read_allocator_settings ();
  if (mp_settings.advice != MP_ADVISE_NONE)
    advice_timer.interval_ms = mp_settings.advice_interval_ms;
  if (!owns_malloc)
    mp_note_excuse (MP_FOREIGN_MALLOC);
  mp_routing.owns_malloc = owns_malloc;
  mp_routing.started = true;
  pthread_atfork (NULL, NULL, start_child);
  start_child ();
  errno = saved_errno;
}

/* Print the statistics at exit, if they were asked for.  */

static __attribute__ ((destructor (101))) void
finish (void)
{
  if (mp_settings.stats)
    mp_print_stats ();
}
