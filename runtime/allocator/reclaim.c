/* SPDX-License-Identifier: MIT */
/* reclaim.c -- the thread that takes cold pages out of RAM.  */
#include "runtime/allocator/reclaim.h"
#include "runtime/allocator/cold/evict.h"
#include "runtime/allocator/cold/private-thread.h"
#include "runtime/allocator/cold/regions.h"
#include "runtime/allocator/heap/blocks.h"
#include "runtime/allocator/options.h"
#include "runtime/allocator/stats/stats-file.h"
#include "runtime/allocator/stats/stats.h"
#include "runtime/common/support/timer.h"
#include "runtime/common/support/write.h"
#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <sys/sysinfo.h>

static struct mp_timer timer;
static uint64_t polls_per_tick;
/* The thread holds this while it may have an arena's lock.  */
static pthread_mutex_t purge_lock = PTHREAD_MUTEX_INITIALIZER;

/* Do the work of one poll for the cold files.  */
static void
poll_files (void)
{
  static uint64_t polls;
  mp_poll_faults ();
  if (++polls % polls_per_tick)
    return;
  bool ends_period = polls / polls_per_tick % MP_TICKS_PER_PERIOD == 0;
  /* Free pages would take disk space, and be written out for nothing.  */
  if (ends_period)
    {
      pthread_mutex_lock (&purge_lock);
      mp_purge_cold_pages ();
      pthread_mutex_unlock (&purge_lock);
    }
  mp_evict_idle_pages ();
  if (ends_period)
    mp_write_stats_file ();
}

/* Pass the option "advise" to madvise for each region.  */
static void
advise (void)
{
  static bool warned;
  for (size_t index = 0; index < mp_region_count (); index++)
    {
      const struct mp_region *locked = mp_lock_region (index);
      if (!locked)
        continue;
      struct mp_region region = *locked;
      mp_unlock_regions ();
      /* It does no harm if the addresses have just been unmapped, or
         reused.  */
      if (!madvise (region.start, region.size,
                    mp_options.advice == MP_ADVISE_COLD ? MADV_COLD
                                                        : MADV_PAGEOUT)
          || errno == ENOMEM || warned)
        continue;
      warned = true;
      mp_message ("MEMPROF_ALLOC_OPTIONS: the kernel refuses advise: ",
                  strerrordesc_np (errno),
                  "; it needs Linux 5.4 and memory that is not locked", NULL);
    }
  mp_write_stats_file ();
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
  uint64_t tick = (period + MP_TICKS_PER_PERIOD - 1) / MP_TICKS_PER_PERIOD;
  polls_per_tick
      = tick / MP_MAX_POLL_MS + !tick + (tick % MP_MAX_POLL_MS != 0);
  if (mp_uses_cold_files)
    timer = (struct mp_timer){ tick / polls_per_tick, poll_files };
  else if (mp_uses_regions && mp_options.advice != MP_ADVISE_NONE)
    timer = (struct mp_timer){ period, advise };
  else if (*mp_options.stats_file)
    timer = (struct mp_timer){ period, mp_write_stats_file };
  if (!mp_uses_cold_files && mp_options.advice == MP_ADVISE_PAGEOUT
      && !has_swap ())
    mp_message ("MEMPROF_ALLOC_OPTIONS: advise=pageout can do nothing, since "
                "the machine has no swap; use cold_dir=DIR",
                NULL);
}

void
mp_start_reclaim_thread (void)
{
  if (timer.interval_ms && (mp_uses_cold_files || *mp_options.stats_file))
    mp_open_page_table ();
  mp_start_timer (&timer);
}

void
mp_pause_reclaim (void)
{
  if (timer.interval_ms)
    pthread_mutex_lock (&purge_lock);
}

void
mp_resume_reclaim (bool in_child)
{
  if (timer.interval_ms)
    pthread_mutex_unlock (&purge_lock);
  if (!in_child)
    return;
  mp_forget_own_threads ();
  mp_forget_private_thread ();
  mp_forget_page_table ();
  mp_clear_eviction_totals ();
}

/* Return why no page has left RAM, given the TOTALS.  */

static const char *
reason_for_no_eviction (struct mp_eviction_totals totals)
{
  if (mp_file_failure ())
    return mp_file_failure ();
  if (!mp_region_count ())
    return "nothing was allocated in the cold heap or the mostly idle heap";
  if (totals.blind)
    return "the kernel refuses both /proc/self/pagemap and move_pages";
  if (!timer.interval_ms)
    return "advise_interval_ms is 0";
  if (!totals.watched)
    return "no page of a file lasted for the few periods that it takes; lower "
           "advise_interval_ms";
  return totals.stuck ? "the idle pages were mapped by another process, or "
                        "this one may no longer write their files"
                      : "the pages were in use, or locked";
}

void
mp_print_reclaim_stats (void)
{
  char resident[24];
  char evicted[24];
  char returned[24];
  bool reclaims = timer.action && timer.action != mp_write_stats_file;
  if (reclaims)
    mp_open_page_table ();
  struct mp_eviction_totals totals = mp_eviction_totals ();
  uint64_t in_ram
      = totals.resident[MP_COLD_HEAP] + totals.resident[MP_MOSTLY_IDLE_HEAP];
  if (mp_uses_cold_files)
    {
      mp_message ("cold pages: ", mp_format_count (in_ram, resident),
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
  if (reclaims)
    mp_message ("cold pages: ", mp_format_count (in_ram, resident),
                " bytes in RAM", NULL);
  if (mp_file_failure () && !reclaims)
    mp_message ("nothing left RAM: ", mp_file_failure (), NULL);
  else if (reclaims && !has_swap ())
    mp_message ("nothing left RAM: advise needs swap, and the machine has "
                "none",
                NULL);
}
