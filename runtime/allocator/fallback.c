/* SPDX-License-Identifier: MIT */
/* fallback.c -- libmemprof-fallback, which shared objects link.
   jemalloc cannot be loaded with dlopen, and must serve the whole process or
   none of it.  So a shared object depends only on this, whose functions ignore
   their hints.  Those of libmemprof-alloc take their place where the program
   has that.  */
#include "profile/format/raw.h"
#include "runtime/allocator/options.h"
#include "runtime/allocator/stats.h"
#include "runtime/common/public-api.h"
#include "runtime/common/thread-hint.h"

static _Atomic bool used;

const bool mp_default_hint_is_plain = false;

void
mp_one_shot_hint_unused (uint8_t hint, enum mp_allocation_family family)
{
  (void) family;
  if (!used)
    used = true;
  mp_count_ignored (mp_heap_for_hint (hint), MP_NOT_LOADED);
}

int
memprof_is_cold (const void *pointer)
{
  (void) pointer;
  return 0;
}

/* Say at exit that hints came here, if statistics were asked for.  */

static __attribute__ ((destructor)) void
finish (void)
{
  if (!used)
    return;
  mp_read_allocator_options ();
  mp_note_ignore_reason (MP_NOT_LOADED);
  if (mp_options.stats)
    mp_print_stats ();
}
