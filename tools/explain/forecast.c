/* SPDX-License-Identifier: GPL-3.0-or-later */
/* forecast.c -- forecast what a program gains from a hinted build.  */
#include "tools/explain/forecast.h"
#include "profile/classify/idle.h"
#include "profile/classify/pools.h"
#include "profile/support/demangle.h"
#include "profile/support/map.h"
#include "tools/explain/waiting.h"
#include "tools/support/terminal.h"
#include "tools/support/units.h"
#include <inttypes.h>

enum
{
  /* Any process may have this much outside the heap, for its data and
     stacks.  */
  USUAL_UNSEEN_BYTES = 16 << 20,
  /* Headers and fragmentation may make malloc's memory this many times the
     live bytes.  */
  USUAL_OVERHEAD = 2,
  /* The profiler's estimate of its own memory may fall short by this much for
     each context.  */
  CONTEXT_BYTES = 256,
  SIZE_CLASS_BYTES = 16,
  /* Freeing less of the memory than this is not worth a rebuild.  */
  MIN_GAIN_PERCENT = 5,
  /* Bounds that differ by more than one part in this many are printed.  */
  CERTAIN_SHARE = 5
};

/* Return the number of pools that the contexts of VIEW use.  */

static uint32_t
count_pools (const struct profile_view *view)
{
  bool used[MP_HEAPS] = { false };
  uint32_t count = 0;
  for (uint32_t i = 0; view->pooled.contexts && i < view->all.contexts; i++)
    {
      uint32_t heap = mp_profile_context (view->profile, i).heap;
      count += mp_is_busy_pool (heap) && !used[heap];
      used[heap] = true;
    }
  return count;
}

/* Set in FORECAST the bytes that cold_dir takes out of RAM if the rule of VIEW
   places them.  A page stays if any allocation on it is in use.  The
   allocations of one site with one heap and size class are taken to share
   pages, so their contexts are judged as one.  */

static void
find_freed_bytes (const struct profile_view *view, struct forecast *forecast)
{
  MP_VEC (struct mp_context) sums = { 0 };
  struct mp_map known = { 0 };
  for (uint32_t i = 0; i < view->all.contexts; i++)
    {
      struct mp_context context = mp_profile_context (view->profile, i);
      const uint64_t *counters = context.counters;
      uint32_t heap = context.heap;
      if ((heap != MP_COLD_HEAP && heap != MP_MOSTLY_IDLE_HEAP)
          || (context.flags & MP_CONTEXT_UNSEEN) || !counters[MP_COUNT])
        continue;
      uint32_t site = mp_profile_stack (view->profile, context.stack).frame;
      uint64_t size_class
          = (counters[MP_BYTES] / counters[MP_COUNT] - 1) / SIZE_CLASS_BYTES;
      uint32_t index = mp_map_intern (
          &known, mp_mix (mp_pair (site, heap), size_class), sums.length);
      if (index >= sums.length)
        MP_PUSH (sums, (struct mp_context){ 0 });
      uint64_t *sum = sums.at[index].counters;
      for (int counter = 0; counter < MP_COUNTERS; counter++)
        sum[counter] = mp_saturating_add (sum[counter], counters[counter]);
    }
  for (size_t i = 0; i < sums.length; i++)
    {
      forecast->freed_bytes
          = mp_saturating_add (forecast->freed_bytes,
                               mp_idle_page_bytes (view->totals, &sums.at[i]));
      forecast->most_freed_bytes
          = mp_saturating_add (forecast->most_freed_bytes,
                               mp_idle_bytes (view->totals, &sums.at[i]));
    }
  forecast->least_freed_bytes = forecast->freed_bytes;
  mp_map_release (&known);
  MP_RELEASE (sums);
}

struct forecast
make_forecast (const struct profile_view *view)
{
  struct forecast forecast
      = { .peak_live_bytes = view->totals->peak_live_bytes,
          .steady_live_bytes = view->totals->steady_live_bytes,
          .process_bytes = view->totals->process_bytes,
          .pools = count_pools (view) };
  find_freed_bytes (view, &forecast);
  uint64_t process = forecast.process_bytes;
  forecast.mostly_unseen
      = (double) process > USUAL_OVERHEAD * (double) forecast.peak_live_bytes
                               + USUAL_UNSEEN_BYTES
                               + CONTEXT_BYTES * (double) view->all.contexts;
  if (!view->has_steady_state)
    forecast.gains = view->cold.contexts || forecast.pools;
  else if (forecast.mostly_unseen)
    forecast.gains
        = percent (forecast.most_freed_bytes, process) >= MIN_GAIN_PERCENT
          || percent (view->pooled.live, process) >= MIN_GAIN_PERCENT;
  else
    forecast.gains
        = forecast.pools
          || percent (forecast.most_freed_bytes, forecast.steady_live_bytes)
                 >= MIN_GAIN_PERCENT;
  forecast.gains |= view->prefetches.chosen.length > 0;
  return forecast;
}

bool
is_uncertain (const struct forecast *forecast)
{
  return forecast->most_freed_bytes - forecast->least_freed_bytes
         > forecast->most_freed_bytes / CERTAIN_SHARE;
}

/* Append to LIST what FORECAST says of the memory of VIEW's program.  */

static void
add_memory (paragraphs *list, const struct profile_view *view,
            const struct forecast *forecast)
{
  if (!view->has_steady_state)
    {
      add_paragraph (list, "Live:",
                     "unknown, since the profile %s; profile again%s for a "
                     "forecast of the RAM",
                     view->totals->llvm_runs ? "is in LLVM's formats"
                                             : "is from an older release",
                     view->totals->llvm_runs ? " with GCC" : "");
      return;
    }
  add_paragraph (list, "Live:", "%s in the steady state, and %s at the peak",
                 format_bytes (forecast->steady_live_bytes).text,
                 format_bytes (forecast->peak_live_bytes).text);
  /* Live bytes that were never touched are not in the process's memory.  */
  double seen = percent (forecast->peak_live_bytes, forecast->process_bytes);
  if (forecast->process_bytes)
    add_paragraph (list, "Seen:", "%.1f%% of the process's peak of %s%s",
                   seen < 100 ? seen : 100,
                   format_bytes (forecast->process_bytes).text,
                   forecast->mostly_unseen
                       ? ". Warning: most of the memory is outside malloc and "
                         "new, in a private allocator, mmap or static data, "
                         "where no hint reaches it."
                       : " in anonymous memory");
  uint64_t least = forecast->least_freed_bytes;
  uint64_t most = forecast->most_freed_bytes;
  if (is_uncertain (forecast))
    add_paragraph (
        list, "RAM:",
        "MEMPROF_ALLOC_OPTIONS=cold_dir=DIR can free from %s to %s, or %.1f%% "
        "to %.1f%% of the live heap; the profile cannot tell how many pages "
        "the blocks in use are spread over",
        format_bytes (least).text, format_bytes (most).text,
        percent (least, forecast->steady_live_bytes),
        percent (most, forecast->steady_live_bytes));
  else if (forecast->freed_bytes)
    add_paragraph (
        list, "RAM:",
        "MEMPROF_ALLOC_OPTIONS=cold_dir=DIR can free about %s, or "
        "%.1f%% of the live heap",
        format_bytes (forecast->freed_bytes).text,
        percent (forecast->freed_bytes, forecast->steady_live_bytes));
  else
    add_paragraph (list, "RAM:", "cold_dir can free nothing");
}

/* Append to LIST what FORECAST says of the pools of VIEW.  */

static void
add_pools (paragraphs *list, const struct profile_view *view,
           const struct forecast *forecast)
{
  const uint64_t *all = view->all.counters;
  const uint64_t *pooled = view->pooled.counters;
  if (forecast->pools)
    add_paragraph (list, "Pools:",
                   "%s for busy data, with %.1f%% of the allocations and "
                   "%.1f%% of the accesses; only a measurement can show "
                   "whether that saves time",
                   format_count (forecast->pools, "pool").text,
                   percent (pooled[MP_COUNT], all[MP_COUNT]),
                   percent (pooled[MP_ACCESSES], all[MP_ACCESSES]));
  else
    add_paragraph (list, "Pools:", "none%s",
                   view->selected == MP_GROUPS_RULE
                       ? ""
                       : ", since only the groups rule makes them");
}

/* Return the compiler driver for the program of VIEW.  */

static const char *
driver (const struct profile_view *view)
{
  uint32_t count = mp_profile_count (view->profile, MP_UNITS);
  for (uint32_t i = 0; i < count; i++)
    {
      const char *suffix
          = strrchr (mp_profile_unit (view->profile, i).path, '.');
      if (!suffix || strcmp (suffix, ".c") != 0)
        return "g++";
    }
  return count ? "gcc" : "g++";
}

/* Return the command that audits VIEW if AUDIT, and else the one that builds
   with it.  The caller frees it.  */

static char *
next_command (const struct profile_view *view, bool audit)
{
  char *path = mp_printable (shell_quote (view->path));
  char *command
      = audit ? xasprintf ("memprof audit %s", path)
              : xasprintf ("%s -O2%s $(memprof flags --use=%s)", driver (view),
                           view->selected == MP_GROUPS_RULE ? "" : " -flto",
                           path);
  for (int i = 0; i < MP_RULE_OPTIONS; i++)
    if (view->rule[i].given)
      command = reconcat (
          command, command, audit ? " --" : " -fplugin-arg-memprof-",
          mp_rule_options[i].key, view->rule[i].text ? "=" : "",
          view->rule[i].text, NULL);
  if (!audit && mp_profile_count (view->profile, MP_VARIABLES))
    command = reconcat (command, command,
                        " -fplugin-arg-memprof-partition-static-data", NULL);
  free (path);
  return reconcat (command, command, audit ? "" : " ...", NULL);
}

void
add_forecast (paragraphs *list, const struct profile_view *view,
              const struct forecast *forecast)
{
  bool audit = view->all.counters[MP_HINTED_BYTES];
  add_memory (list, view, forecast);
  add_pools (list, view, forecast);
  if (view->prefetches.chosen.length)
    add_paragraph (list, "Loads:",
                   "%zu prefetch%s for up to %.0f%% of the cache misses; that "
                   "saves time once the heap outgrows the cache",
                   view->prefetches.chosen.length,
                   view->prefetches.chosen.length == 1 ? "" : "es",
                   covered_percent (view));
  uint32_t variables = mp_profile_count (view->profile, MP_VARIABLES);
  uint32_t unused = 0;
  for (uint32_t i = 0; i < variables; i++)
    unused += !mp_profile_entry (view->profile, MP_VARIABLES, i).values[1];
  if (variables)
    add_paragraph (list, "Data:",
                   "%s in static data, %" PRIu32
                   " unused; partition-static-data sets those apart",
                   format_count (variables, "variable").text, unused);
  if (audit || forecast->gains || variables)
    MP_PUSH (*list,
             (struct paragraph){ "Next:", next_command (view, audit), true });
  else if (forecast->mostly_unseen)
    add_paragraph (list, "Next:",
                   "This program will not gain as it is built. If it has an "
                   "allocator of its own, configure it to use malloc, and "
                   "profile again.");
  else
    add_paragraph (list, "Next:",
                   "This program will not gain from these hints, since they "
                   "move %s out of the default heap.",
                   view->cold.contexts || view->mostly_idle.contexts
                       ? "hardly any idle data"
                       : "nothing");
}
