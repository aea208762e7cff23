/* SPDX-License-Identifier: MIT */
/* timeline.c -- the tables of the timeline, and those that the reservoir
   sample gives.  */

#include "runtime/profiler/dump/parts.h"

#include "runtime/common/support/mmap.h"
#include "runtime/profiler/contexts/context-tree.h"
#include "runtime/profiler/contexts/variables.h"
#include "runtime/profiler/heap/sample-log.h"
#include "runtime/profiler/heap/timeline.h"

enum
{
  /* The offsets of this many samples tell enough about one context.  */
  MAX_OFFSET_SAMPLES = 4096
};

/* The state of a dump.  A signal handler's stack may be too small for it.  */
static struct
{
  struct mp_steps steps;
  uint32_t count;
  struct mp_raw_interval intervals[MP_MAX_INTERVALS];
  /* The reservoir's entries as a list for each context, counted from 1.  */
  uint32_t *first, *next;
  size_t list_bytes;
  /* The accesses that an entry stands for, times MP_RESERVOIR_SIZE.  */
  uint64_t weight;
  /* The sums of the current context.  */
  int64_t changes[MP_MAX_INTERVALS];
  uint32_t samples[MP_MAX_INTERVALS], sampled_bytes[MP_MAX_INTERVALS];
} state;

/* Return the accesses that so many SAMPLES stand for.  */

static uint64_t
scale (uint64_t samples)
{
  return (mp_uint128) samples * state.weight / MP_RESERVOIR_SIZE;
}

/* Divide a run of LENGTH into intervals.  */

static void
find_intervals (struct mp_time length)
{
  struct mp_time step = { (uint64_t) 1 << state.steps.ms,
                          (uint64_t) 1 << state.steps.logical };
  struct mp_time next = step;
  struct mp_time reached = { 0, 0 };
  uint32_t last = mp_slice_of (length.logical);
  state.count = 0;
  for (uint32_t slice = 0; slice <= last + 1; slice++)
    {
      if (slice <= last && !mp_slice_ms[slice])
        continue;
      struct mp_time seen = length;
      if (slice <= last)
        seen = (struct mp_time){ mp_slice_ms[slice] - 1,
                                 mp_slice_start (slice) };
      for (; next.ms <= seen.ms && next.ms <= length.ms; next.ms += step.ms)
        state.intervals[state.count++]
            = (struct mp_raw_interval){ reached.logical, next.ms, false };
      if (seen.ms > reached.ms && seen.ms <= length.ms)
        reached.ms = seen.ms;
      reached.logical = seen.logical;
      for (; next.logical <= seen.logical; next.logical += step.logical)
        state.intervals[state.count++]
            = (struct mp_raw_interval){ next.logical, reached.ms, true };
    }
  state.intervals[state.count++]
      = (struct mp_raw_interval){ length.logical, length.ms, true };
}

bool
mp_begin_timeline (struct mp_array *tagged, struct mp_time length)
{
  uint32_t entries = mp_reservoir_length ();
  uint64_t all = mp_all_accesses;
  state.weight = all > MP_RESERVOIR_SIZE ? all : MP_RESERVOIR_SIZE;
  state.steps = mp_steps_for (length);
  find_intervals (length);
  state.list_bytes = (mp_context_count + entries + 1) * sizeof *state.first;
  if (!(state.first = mp_alloc_pages (state.list_bytes)))
    return false;
  state.next = state.first + mp_context_count;
  for (uint32_t i = 1; i <= entries; i++)
    {
      uint32_t context = mp_reservoir_at (i - 1).context;
      if (context < mp_context_count)
        {
          state.next[i] = state.first[context];
          state.first[context] = i;
        }
    }
  return mp_array_append (&tagged[MP_RAW_INTERVALS], state.intervals,
                          state.count * sizeof *state.intervals);
}

void
mp_end_timeline (void)
{
  mp_free_pages (state.first, state.list_bytes);
}

/* Count the samples of the context ID in their intervals.  Return their
   number.  */

static uint32_t
count_samples (uint32_t id)
{
  uint32_t count = 0;
  for (uint32_t i = state.first[id]; i; i = state.next[i], count++)
    {
      union mp_reservoir_entry entry = mp_reservoir_at (i - 1);
      uint64_t time = mp_slice_start (entry.slice);
      uint32_t interval = 0;
      while (interval < state.count - 1
             && state.intervals[interval].logical <= time)
        interval++;
      state.samples[interval]++;
      state.sampled_bytes[interval] += entry.bytes;
    }
  return count;
}

/* Append to TABLE the offsets of the COUNT samples of the context ID, whose
   record has INDEX.  Return false if memory is out.  */

static bool
add_offsets (struct mp_array *table, uint32_t id, uint32_t index,
             uint32_t count)
{
  /* A collision only costs a second record for one offset.  */
  static size_t positions[MAX_OFFSET_SAMPLES];
  uint32_t stride = count / MAX_OFFSET_SAMPLES + 1;
  for (uint32_t i = state.first[id]; i; i = state.next[i])
    {
      union mp_reservoir_entry entry = mp_reservoir_at (i - 1);
      struct mp_raw_offset fresh = { index, entry.offset, entry.bytes, 1 };
      if (fresh.offset != entry.offset
          || (i * 0x9e3779b1U >> 16) % stride != 0)
        continue;
      size_t *position = &positions[(fresh.offset * 9 + fresh.bytes)
                                    % MP_COUNT_OF (positions)];
      struct mp_raw_offset *known = *position < table->length
                                        ? (void *) (table->data + *position)
                                        : NULL;
      if (known && known->context == index && known->offset == fresh.offset
          && known->bytes == fresh.bytes)
        {
          known->samples++;
          continue;
        }
      *position = table->length;
      if (!mp_array_append (table, &fresh, sizeof fresh))
        return false;
    }
  return true;
}

/* Return VALUE, a sum of racy counts, or 0 if it is negative.  */

static uint64_t
at_least_zero (uint64_t value)
{
  return (int64_t) value < 0 ? 0 : value;
}

bool
mp_add_timeline (struct mp_array *tagged, uint32_t id, uint32_t index)
{
  struct mp_raw_sizes sizes = { .unseen = mp_context (id)->unseen };
  for (const struct mp_thread *thread = mp_threads; thread;
       thread = thread->next)
    if (thread->counters[id / MP_CHUNK_LENGTH])
      mp_add_history (
          thread,
          &thread->counters[id / MP_CHUNK_LENGTH][id % MP_CHUNK_LENGTH],
          state.steps, state.changes, &sizes);
  sizes.peak_bytes = at_least_zero (sizes.peak_bytes);
  sizes.fork_bytes = at_least_zero (sizes.fork_bytes);
  sizes.leaked_bytes = at_least_zero (sizes.leaked_bytes);
  bool added
      = add_offsets (&tagged[MP_RAW_OFFSETS], id, index, count_samples (id))
        && mp_array_append (&tagged[MP_RAW_SIZES], &sizes, sizeof sizes);

  uint64_t live = 0;
  for (uint32_t i = 0; i < MP_MAX_INTERVALS; i++)
    if (state.changes[i] || state.samples[i])
      {
        live += state.changes[i];
        struct mp_raw_point point
            = { index, i < state.count ? i : state.count - 1,
                at_least_zero (live), scale (state.samples[i]),
                scale (state.sampled_bytes[i]) };
        added &= mp_array_append (&tagged[MP_RAW_TIMELINE], &point,
                                  sizeof point);
        state.changes[i] = state.samples[i] = state.sampled_bytes[i] = 0;
      }
  return added;
}

bool
mp_add_variables (struct mp_array *table)
{
  const struct mp_variable *all = (const void *) mp_variables.data;
  size_t count = mp_variables.length / sizeof *all;
  struct mp_map samples = { 0 };
  bool added = true;
  for (uint32_t i = count ? state.first[0] : 0; i; i = state.next[i])
    {
      uint64_t key = mp_reservoir_at (i - 1).offset >> MP_USED_SHIFT;
      const uint64_t *known = key ? mp_map_find (&samples, key) : NULL;
      added &= !key || mp_map_put (&samples, key, known ? *known + 1 : 1);
    }
  for (const struct mp_variable *each = all; each < all + count; each++)
    {
      uint64_t mentions
          = __memprof_mentions_v1[each->address & MP_MENTIONS_MASK];
      struct mp_raw_variable record = { each->name, mentions != 0, mentions };
      for (uintptr_t key = each->address >> MP_USED_SHIFT;
           key << MP_USED_SHIFT < each->address + each->size; key++)
        if (mp_used_addresses[key & MP_USED_MASK])
          {
            const uint64_t *known = mp_map_find (&samples, key);
            record.used = true;
            record.accesses += known ? scale (*known) : 0;
          }
      added &= mp_array_append (table, &record, sizeof record);
    }
  mp_map_clear (&samples);
  return added;
}
