/* SPDX-License-Identifier: MIT */
/* reclaim.c -- the thread that takes cold pages out of RAM.  */
#include "runtime/allocator/reclaim.h"
#include "runtime/allocator/cold/arena.h"
#include "runtime/allocator/cold/evict.h"
#include "runtime/allocator/cold/pages.h"
#include "runtime/allocator/cold/regions.h"
#include "runtime/allocator/options.h"
#include "runtime/allocator/pools/segments.h"
#include "runtime/allocator/stats.h"
#include "runtime/common/support/timer.h"
#include "runtime/common/support/write.h"
#include <sys/sysinfo.h>

static struct mp_timer timer;

/* Do the work of one tick for the cold files.  */

static void
tick (void)
{
  static unsigned ticks;
  /* Free pages would take disk space, and be written out for nothing.  */
  if (++ticks % MP_TICKS_PER_PERIOD == 0)
    {
      mp_purge_segments (MP_COLD_SEGMENTS);
      mp_purge_cold_arena ();
    }
  mp_evict_idle_pages ();
}

static bool
has_swap (void)
{
  struct sysinfo system;
  return sysinfo (&system) || system.totalswap;
}

void
mp_choose_reclaim (void)
{
  uint64_t period = mp_options.advice_interval_ms;
  if (mp_uses_cold_files)
    timer = (struct mp_timer){
      (period + MP_TICKS_PER_PERIOD - 1) / MP_TICKS_PER_PERIOD, tick
    };
  else if (mp_options.advice != MP_ADVISE_NONE)
    timer = (struct mp_timer){ period, mp_advise_cold_heap };
  if (!mp_uses_cold_files && mp_options.advice == MP_ADVISE_PAGEOUT
      && !has_swap ())
    mp_message ("MEMPROF_ALLOC_OPTIONS: advise=pageout can do nothing, since "
                "the machine has no swap; use cold_dir=DIR",
                NULL);
}

void
mp_start_reclaim_thread (void)
{
  mp_clear_eviction_totals ();
  mp_start_timer (&timer);
}

/* Return why no page has left RAM, given the TOTALS.  */

static const char *
reason_for_no_eviction (struct mp_eviction_totals totals)
{
  if (mp_file_failure ())
    return mp_file_failure ();
  if (!mp_region_count ())
    return "nothing was allocated in the cold heap or the mostly idle heap";
  if (!timer.interval_ms)
    return "advise_interval_ms is 0";
  if (!totals.watched)
    return "no page of a file lasted for the few periods that it takes; lower "
           "advise_interval_ms";
  return totals.stuck ? "the file system kept the idle pages"
                      : "the pages were in use, locked, or mapped by another "
                        "process";
}

void
mp_print_reclaim_stats (void)
{
  char resident[24];
  char evicted[24];
  char returned[24];
  if (mp_uses_cold_files)
    {
      struct mp_eviction_totals totals = mp_eviction_totals ();
      mp_message ("cold pages: ",
                  mp_format_count (mp_resident_cold_bytes (), resident),
                  " bytes in RAM, ", mp_format_count (totals.evicted, evicted),
                  " left RAM, ", mp_format_count (totals.returned, returned),
                  " came back", NULL);
      if (!totals.evicted)
        mp_message ("nothing left RAM: ", reason_for_no_eviction (totals),
                    NULL);
      else if (mp_file_failure ())
        mp_message ("some cold pages had no file: ", mp_file_failure (), NULL);
      return;
    }
  if (timer.action)
    mp_message (
        "cold pages: ", mp_format_count (mp_resident_cold_bytes (), resident),
        " bytes in RAM", NULL);
  if (mp_file_failure () && !timer.action)
    mp_message ("nothing left RAM: ", mp_file_failure (), NULL);
  else if (timer.action && !has_swap ())
    mp_message ("nothing left RAM: advise needs swap, and the machine has "
                "none",
                NULL);
}
