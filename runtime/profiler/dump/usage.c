/* SPDX-License-Identifier: MIT */
/* usage.c -- sum up what was live and what was used in the steady state.

   A sample shows use unless it is part of filling its allocation or of
   destroying it.  The samples are then counted for each unit, since how often
   they repeat tells a reader how many units they missed.  */
#include "runtime/profiler/dump/usage.h"
#include "runtime/profiler/contexts/context-tree.h"
#include "runtime/profiler/heap/lifetimes.h"
#include "runtime/profiler/heap/sample-log.h"
#include "runtime/profiler/state/containers.h"

enum
{
  /* An access this many slices before the free is the destructor's.  */
  DESTRUCTION_SLICES = 1,
  /* A unit with this many samples need not be counted further.  */
  OFTEN = 3,
  /* Pages are counted in groups of this many where a sample covers them all,
     so that a loop over a huge allocation does not make the dump slow.  */
  GROUP_UNITS = 64
};

/* The state while the samples are counted.  */
struct counting
{
  struct mp_steady_sums *usage;
  /* The slice in which each allocation was freed.  */
  struct mp_map frees;
  /* For each unit: its samples so far, and above them the bytes that the first
     of them added to unsampled_bytes.  */
  struct mp_map units;
  /* For each group of units, the samples that covered it all.  */
  struct mp_map groups;
  /* Whether memory ran out.  */
  bool failed;
};

/* Return how much of the time from START to END is in STEADY.  */

static uint64_t
overlap (const struct mp_steady_state *steady, uint64_t start, uint64_t end)
{
  start = start > steady->start ? start : steady->start;
  end = end < steady->end ? end : steady->end;
  return start < end ? end - start : 0;
}

/* Add to USAGE so many BYTES of CONTEXT, which lived from the slice BIRTH up
   to the time END.  */

static void
add_bytes (struct mp_steady_sums *usage, uint32_t context, uint64_t bytes,
           uint32_t birth, uint64_t end)
{
  const struct mp_steady_state *steady = &usage->steady;
  uint64_t start = mp_slice_start (birth);
  usage->contexts[context].live
      += (mp_uint128) bytes * overlap (steady, start, end);
  usage->contexts[context].settled
      += (mp_uint128) bytes
         * overlap (steady, start + steady->settling_time, end);
}

void
mp_add_live_usage (struct mp_steady_sums *usage,
                   const struct mp_header *header)
{
  add_bytes (usage, mp_context_of (header), mp_size_of (header),
             mp_birth_of (header), UINT64_MAX);
}

/* Add LIFETIME to the struct mp_steady_sums at DATA.  */

static void
add_lifetime (struct mp_lifetime lifetime, void *data)
{
  add_bytes (data, lifetime.context, lifetime.bytes, lifetime.birth,
             mp_slice_start (lifetime.death));
}

/* Return the key for the unit or the group INDEX of ALLOCATION.  */

static uint64_t
key_of (uint32_t allocation, uint32_t index)
{
  return ((uint64_t) allocation << 32 | index) + 1;
}

/* Note EVENT in the struct counting at DATA.  */

static void
note_free (struct mp_logged_free event, void *data)
{
  struct counting *state = data;
  state->failed |= !mp_map_put (&state->frees, key_of (event.allocation, 0),
                                event.slice);
}

/* Return whether SAMPLE shows that its allocation is in use, given STATE.  */

static bool
shows_use (const struct counting *state, const struct mp_logged_sample *sample)
{
  const struct mp_steady_state *steady = &state->usage->steady;
  if (mp_slice_start (sample->slice + 1)
      <= mp_slice_start (sample->birth) + steady->settling_time)
    return false;
  const uint64_t *freed
      = mp_map_find (&state->frees, key_of (sample->allocation, 0));
  return !freed
         || (mp_slice_start (sample->slice) < steady->end
             && (uint64_t) sample->slice + DESTRUCTION_SLICES < *freed);
}

/* Count in STATE and SUMS that SAMPLE reached UNIT, and stands for UNSAMPLED
   bytes besides.  */

static void
count_unit (struct counting *state, struct mp_raw_usage *sums,
            const struct mp_logged_sample *sample, uint32_t unit,
            uint64_t unsampled)
{
  uint64_t key
      = key_of (sample->allocation + sample->context * 0x85ebca6bU, unit);
  uint64_t *known = mp_map_find (&state->units, key);
  uint64_t samples = known ? *known % (OFTEN + 1) : 0;
  /* The size of a unit changes with realloc, so take back no more than is
     there.  */
  uint64_t bytes = sample->unit_bytes;
  if (samples == 0)
    {
      sums->reached_bytes += bytes;
      sums->once_bytes += bytes;
      sums->unsampled_bytes += unsampled;
      state->failed
          |= !mp_map_put (&state->units, key, unsampled * (OFTEN + 1) + 1);
      return;
    }
  if (samples == 1)
    {
      sums->once_bytes -= bytes < sums->once_bytes ? bytes : sums->once_bytes;
      sums->unsampled_bytes -= *known / (OFTEN + 1);
      sums->twice_bytes += bytes;
    }
  else if (samples == 2)
    sums->twice_bytes -= bytes < sums->twice_bytes ? bytes : sums->twice_bytes;
  *known += samples < OFTEN;
}

/* Note in STATE that SAMPLE covers all of GROUP, and return whether enough
   others have done so before.  */

static bool
is_covered_often (struct counting *state,
                  const struct mp_logged_sample *sample, uint32_t group)
{
  uint64_t key = key_of (sample->allocation, group);
  uint64_t *known = mp_map_find (&state->groups, key);
  if (known)
    return ++*known > OFTEN;
  state->failed |= !mp_map_put (&state->groups, key, 1);
  return false;
}

/* Count SAMPLE in the struct counting at DATA.  */

static void
count_sample (const struct mp_logged_sample *sample, void *data)
{
  struct counting *state = data;
  if (sample->context >= mp_context_count || !shows_use (state, sample))
    return;
  struct mp_raw_usage *sums = &state->usage->contexts[sample->context].sampled;
  uint64_t weight = mp_slice_start (sample->weight);
  uint64_t units = sample->units;
  sums->accesses += weight;
  uint64_t unsampled = weight > units && units
                           ? (weight / units - 1) * sample->unit_bytes
                           : 0;
  for (uint64_t i = 0; i < units && !state->failed;)
    {
      uint32_t unit = sample->first_unit + i;
      if (unit % GROUP_UNITS == 0 && units - i >= GROUP_UNITS
          && is_covered_often (state, sample, unit / GROUP_UNITS))
        i += GROUP_UNITS;
      else
        {
          count_unit (state, sums, sample, unit, unsampled);
          i++;
        }
    }
}

bool
mp_add_past_usage (struct mp_steady_sums *usage)
{
  struct counting state = { .usage = usage };
  uint32_t first = mp_slice_of (usage->steady.start);
  mp_visit_lifetimes (add_lifetime, usage);
  mp_visit_frees (first, note_free, &state);
  mp_visit_samples (first, count_sample, &state);
  mp_map_clear (&state.frees);
  mp_map_clear (&state.units);
  mp_map_clear (&state.groups);
  return !state.failed;
}

struct mp_raw_usage
mp_usage_record (const struct mp_steady_sums *usage, uint32_t context)
{
  const struct mp_context_sums *sums = &usage->contexts[context];
  uint64_t length = usage->steady.end - usage->steady.start;
  struct mp_raw_usage record = sums->sampled;
  record.live_bytes = sums->live / length;
  record.settled_bytes = sums->settled / length;
  return record;
}
