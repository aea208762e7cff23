/* SPDX-License-Identifier: GPL-3.0-or-later */
/* raw-run.c -- add the contexts of a raw profile to a merger, with what its
   tagged tables say of them.  */

#include "profile/import/raw-run.h"

#include "profile/classify/idle.h"
#include "profile/classify/phases.h"
#include "profile/format/layout.h"

enum
{
  /* A process that does under one part in this many of its work after its last
     fork has left the work to its children.  */
  AFTER_FORK_SHARE = 16
};

static struct mp_timeline
timeline_of (const struct mp_raw_contents *contents)
{
  return (struct mp_timeline){ contents->records[MP_RAW_INTERVALS],
                               contents->records[MP_RAW_TIMELINE],
                               contents->counts[MP_RAW_INTERVALS],
                               contents->counts[MP_RAW_TIMELINE] };
}

bool
mp_check_raw_tables (const struct mp_raw_contents *contents, uint32_t count,
                     uint32_t string_bytes)
{
  const uint32_t *counts = contents->counts;
  const struct mp_raw_offset *offsets = contents->records[MP_RAW_OFFSETS];
  const struct mp_raw_variable *variables
      = contents->records[MP_RAW_VARIABLES];
  struct mp_timeline timeline = timeline_of (contents);
  bool valid
      = !timeline.interval_count
        || (timeline.interval_count <= MP_MAX_INTERVALS
            && counts[MP_RAW_RUN] == 1 && counts[MP_RAW_SIZES] == count);
  for (uint32_t i = 0; i < timeline.point_count; i++)
    valid &= timeline.points[i].context < count
             && timeline.points[i].interval < timeline.interval_count;
  for (uint32_t i = 0; i < counts[MP_RAW_OFFSETS]; i++)
    valid &= offsets[i].context < count && offsets[i].bytes < MP_OFFSET_SCALE;
  for (uint32_t i = 0; i < counts[MP_RAW_VARIABLES]; i++)
    valid &= variables[i].name < string_bytes;
  return valid;
}

void
mp_describe_raw_run (const struct mp_raw_contents *contents, uint64_t id,
                     struct mp_totals *totals)
{
  const struct mp_raw_sizes *sizes = contents->records[MP_RAW_SIZES];
  const struct mp_raw_run *run = contents->records[MP_RAW_RUN];
  if (!contents->counts[MP_RAW_INTERVALS])
    return;
  mp_weigh_runs (totals);
  totals->is_weighted = true;
  totals->workers = run->workers;
  totals->forking_runs = !totals->forked_runs && run->workers;
  totals->timeline_id = id | 1;
  for (uint32_t i = 0; i < contents->counts[MP_RAW_SIZES]; i++)
    totals->timeline_bytes
        = mp_saturating_add (totals->timeline_bytes, sizes[i].peak_bytes);
}

/* Set the counters of the contexts of CONTENTS that its timeline gives, in a
   run with TOTALS.  */

static void
apply_timeline (struct mp_raw_contents *contents,
                const struct mp_totals *totals)
{
  const struct mp_raw_sizes *sizes = contents->records[MP_RAW_SIZES];
  const struct mp_raw_run *run = contents->records[MP_RAW_RUN];
  struct mp_context *contexts = contents->contexts.at;
  struct mp_timeline timeline = timeline_of (contents);
  mp_count_busy_phases (&timeline, contexts);

  /* What takes RAM is what a process holds while it waits, or hands on to its
     children, whatever it had while it worked.  */
  uint32_t wait = mp_find_wait (&timeline);
  bool hands_on
      = run->workers
        && run->work_after_fork
               < timeline.intervals[timeline.interval_count - 1].logical
                     / AFTER_FORK_SHARE;
  for (size_t i = 0; i < contents->contexts.length; i++)
    {
      uint64_t *counters = contexts[i].counters;
      counters[MP_TEMPORARIES] = sizes[i].temporaries;
      counters[MP_PEAK_BYTES] = sizes[i].peak_bytes;
      counters[MP_LEAKED_BYTES] = sizes[i].leaked_bytes;
      contexts[i].flags |= sizes[i].unseen ? MP_CONTEXT_UNSEEN : 0;
      mp_set_live_bytes (totals, &contexts[i],
                         wait != MP_NONE ? 0
                         : hands_on      ? sizes[i].fork_bytes
                                         : counters[MP_STEADY_BYTES]);
    }
  for (uint32_t i = 0; wait != MP_NONE && i < timeline.point_count; i++)
    if (timeline.points[i].interval <= wait)
      mp_set_live_bytes (totals, &contexts[timeline.points[i].context],
                         timeline.points[i].live_bytes);
}

/* Add the timeline of CONTENTS to MERGER, where its contexts have INDICES.  */

static void
merge_timeline (struct mp_merger *merger,
                const struct mp_raw_contents *contents,
                const uint32_t *indices)
{
  struct mp_timeline timeline = timeline_of (contents);
  for (uint32_t i = 0; i < timeline.interval_count; i++)
    mp_merge_entry (
        merger, MP_INTERVALS,
        (struct mp_entry){ .number = i,
                           .values = { timeline.intervals[i].logical,
                                       timeline.intervals[i].ms } });
  for (uint32_t i = 0; i < timeline.point_count; i++)
    mp_merge_entry (
        merger, MP_TIMELINE,
        (struct mp_entry){ .number = timeline.points[i].interval,
                           .key = indices[timeline.points[i].context],
                           .values = { mp_change_at (&timeline, i),
                                       timeline.points[i].accesses } });
}

/* Likewise for the types of its contexts, and the accesses to their
   fields.  */

static void
merge_types (struct mp_merger *merger, const struct mp_raw_contents *contents,
             const uint32_t *indices)
{
  const struct mp_raw_offset *offsets = contents->records[MP_RAW_OFFSETS];
  uint32_t count = contents->counts[MP_RAW_OFFSETS];
  for (size_t i = 0; i < contents->types.length; i++)
    if (contents->types.at[i].layout)
      mp_merge_entry (
          merger, MP_TYPE_USES,
          (struct mp_entry){ .string = contents->types.at[i].layout,
                             .key = indices[i] });
  for (uint32_t first = 0, end = 0; first < count; first = end)
    {
      uint32_t context = offsets[first].context;
      const uint64_t *counters = contents->contexts.at[context].counters;
      const char *layout = contents->types.at[context].layout;
      uint64_t start = contents->types.at[context].offset;
      uint64_t samples = 0;
      for (; end < count && offsets[end].context == context; end++)
        samples += offsets[end].samples;
      if (!layout || !samples)
        continue;
      uint32_t size = mp_layout_size (layout);
      bool is_array = mp_layout_repeats (
          layout, counters[MP_BYTES] - start * counters[MP_COUNT]);
      for (uint32_t i = first; i < end; i++)
        {
          /* All that is outside the one object counts as one place.  */
          uint64_t offset = offsets[i].offset - start;
          if (offset >= size)
            offset = is_array && offsets[i].offset >= start ? offset % size
                                                            : size;
          mp_merge_entry (
              merger, MP_FIELD_ACCESSES,
              (struct mp_entry){
                  .string = layout,
                  .key = offset * MP_OFFSET_SCALE + offsets[i].bytes,
                  .values
                  = { __extension__(unsigned __int128) counters[MP_ACCESSES]
                          * offsets[i].samples / samples,
                      offsets[i].samples } });
        }
    }
}

void
mp_merge_raw_contents (struct mp_merger *merger,
                       struct mp_raw_contents *contents, const char *strings)
{
  if (contents->counts[MP_RAW_INTERVALS])
    apply_timeline (contents, &merger->input);
  size_t count = contents->contexts.length;
  bool audited = false;
  for (size_t i = 0; i < count; i++)
    audited |= contents->contexts.at[i].counters[MP_HINTED_BYTES] != 0;
  uint32_t *indices = XNEWVEC (uint32_t, count);
  for (size_t i = 0; i < count; i++)
    {
      uint64_t *counters = contents->contexts.at[i].counters;
      counters[MP_AUDITED_BYTES] = audited ? counters[MP_BYTES] : 0;
      indices[i] = mp_merge_context (merger, &contents->contexts.at[i]);
    }
  merge_timeline (merger, contents, indices);
  merge_types (merger, contents, indices);
  free (indices);

  const struct mp_raw_variable *variables
      = contents->records[MP_RAW_VARIABLES];
  for (uint32_t i = 0; i < contents->counts[MP_RAW_VARIABLES]; i++)
    mp_merge_entry (merger, MP_VARIABLES,
                    (struct mp_entry){ .string = strings + variables[i].name,
                                       .values = { variables[i].accesses,
                                                   variables[i].used } });
}
