/* SPDX-License-Identifier: GPL-3.0-or-later */
/* phases.c -- what a run's timeline says of its contexts.

   Phases go by the steps of logical time, so that the load of the machine
   changes no hint.  A context is busy in a step if it has its share of the
   heap's accesses there, once those that fill and free it are taken off.  */

#include "profile/classify/phases.h"

enum
{
  /* Each byte may be accessed this often at any time: once to fill it and once
     to free it.  */
  FREE_PASSES = 2,
  /* In a step that allocates or frees it, so many more accesses of a byte are
     the work of building or tearing down its structure.  */
  BUILDING_PASSES = 32,
  /* Busy data has at least the heap's accesses per byte divided by this.  */
  DENSITY_RATIO = 4,
  /* A wait is a second half of the wall time with under one part in this many
     of the work.  A shorter run may only have been held up.  */
  WAITING_SHARE = 8,
  MIN_WAITING_RUN_MS = 200
};

/* The sums of one step.  */
struct step
{
  double change, accesses, accessed_bytes;
};

/* Add the points of TIMELINE from FIRST up to END to their STEPS, whose number
   for each interval is in NUMBERS.  */

static void
add_points (const struct mp_timeline *timeline, uint32_t first, uint32_t end,
            const uint32_t *numbers, struct step *steps)
{
  for (uint32_t i = first; i < end; i++)
    {
      const struct mp_raw_point *point = &timeline->points[i];
      struct step *step = &steps[numbers[point->interval]];
      step->change += (double) (int64_t) mp_change_at (timeline, i);
      step->accesses += (double) point->accesses;
      step->accessed_bytes += (double) point->accessed_bytes;
    }
}

/* Return the accesses in the busy ones of the STEPS of a context, which has
   allocated BYTES in a HEAP with those steps.  */

static double
busy_accesses (const struct step *steps, const struct step *heap, double bytes)
{
  double allowance = FREE_PASSES * bytes;
  double live = 0;
  double heap_live = 0;
  double busy = 0;
  for (int i = 0; i < MP_MAX_INTERVALS; i++)
    {
      double most = live + (steps[i].change > 0 ? steps[i].change : 0);
      double heap_most = heap_live + (heap[i].change > 0 ? heap[i].change : 0);
      double used = steps[i].accessed_bytes
                    - BUILDING_PASSES * __builtin_fabs (steps[i].change);
      live += steps[i].change;
      heap_live += heap[i].change;
      if (used <= allowance)
        {
          allowance -= used > 0 ? used : 0;
          continue;
        }
      double accesses
          = steps[i].accesses * (used - allowance) / steps[i].accessed_bytes;
      allowance = 0;
      if (accesses * heap_most * DENSITY_RATIO >= heap[i].accesses * most)
        busy += accesses;
    }
  return busy;
}

void
mp_count_busy_phases (const struct mp_timeline *timeline,
                      struct mp_context *contexts)
{
  uint32_t numbers[MP_MAX_INTERVALS] = { 0 };
  for (uint32_t i = 1; i < timeline->interval_count; i++)
    numbers[i] = numbers[i - 1] + (timeline->intervals[i - 1].ends_step != 0);
  struct step heap[MP_MAX_INTERVALS] = { 0 };
  add_points (timeline, 0, timeline->point_count, numbers, heap);

  for (uint32_t first = 0, end = 0; first < timeline->point_count; first = end)
    {
      uint32_t context = timeline->points[first].context;
      bool accessed = false;
      for (; end < timeline->point_count
             && timeline->points[end].context == context;
           end++)
        accessed |= timeline->points[end].accesses != 0;
      uint64_t *counters = contexts[context].counters;
      /* A child's use of what it inherited is judged apart.  */
      if (!accessed || !counters[MP_COUNT])
        continue;
      struct step steps[MP_MAX_INTERVALS] = { 0 };
      add_points (timeline, first, end, numbers, steps);
      double busy = busy_accesses (steps, heap, (double) counters[MP_BYTES]);
      counters[MP_PHASE_ACCESSES]
          = busy < 0x1p64 ? (uint64_t) busy : UINT64_MAX;
    }
}

uint32_t
mp_find_wait (const struct mp_timeline *timeline)
{
  const struct mp_raw_interval *intervals = timeline->intervals;
  struct mp_raw_interval last = intervals[timeline->interval_count - 1];
  uint32_t index = 0;
  while (intervals[index].ms < last.ms / 2)
    index++;
  uint64_t work = last.logical - intervals[index].logical;
  while (intervals[index].ms < last.ms - last.ms / 4)
    index++;
  return last.ms >= MIN_WAITING_RUN_MS && work < last.logical / WAITING_SHARE
             ? index
             : MP_NONE;
}
