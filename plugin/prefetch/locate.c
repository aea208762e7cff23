/* SPDX-License-Identifier: GPL-3.0-or-later */
/* locate.c -- carry the prefetches of a profile to the loads that they are
   for.

   A table is an array of entries.  Only this plugin reads it, so they are
   stored as they are in memory.  */

#include "plugin/prefetch/locate.h"

#include "plugin/correlate/function-lookup.h"
#include "plugin/correlate/stale-match.h"
#include "plugin/source/function-table.h"
#include "profile/indexed/lookup.h"
#include "profile/support/demangle.h"
#include "profile/support/hash.h"

#include <inttypes.h>

/* One frame of one prefetch.  */
struct entry
{
  struct mp_line_column where;
  /* The position of the frame in the prefetch's name.  */
  uint64_t depth;
  struct mp_numbered_prefetch numbered;
};

_Static_assert(offsetof (struct mp_prefetch, executions)
                   == offsetof (struct mp_prefetch, second) + sizeof (int32_t),
               "no padding makes an object file differ between builds");

bool
mp_has_prefetch_frames (struct mp_frame_map *map,
                        const struct mp_prefetches *prefetches,
                        struct mp_source_function *function)
{
  uint32_t profiled = mp_find_function (map, mp_loads_guid (function->name),
                                        function->local, function->file);
  if (profiled == MP_NONE)
    return false;
  mp_loads_of (function)->profiled = profiled;
  struct mp_span frames = mp_find_frames (map->profile, profiled);
  for (size_t i = 0; i < prefetches->chosen.length; i++)
    for (int depth = 0; depth < MP_LOAD_DEPTH; depth++)
      if (prefetches->chosen.at[i].name.frames[depth] - frames.first
          < frames.count)
        return true;
  return false;
}

/* Set *WHERE to the location today of FRAME, which is among the LOADS of a
   function.  OLD has those as they were profiled, unless nothing has moved.
   Return false if it is lost.  */

static bool
locate (const struct mp_source_function *loads, const mp_signature_calls *old,
        struct mp_frame frame, struct mp_line_column *where)
{
  *where = (struct mp_line_column){ loads->line + frame.line_offset,
                                    frame.column };
  for (const struct mp_signature_call *was = old->at;
       was < old->at + old->length; was++)
    if (was->line_offset == frame.line_offset && was->column == frame.column
        && was->match < loads->calls.length)
      {
        *where = loads->calls.at[was->match].location;
        return true;
      }
  return !old->length;
}

void
mp_locate_prefetches (struct mp_frame_map *map,
                      const struct mp_prefetches *prefetches,
                      const struct mp_source_function *function,
                      mp_buffer *table, mp_remark_sink *sink)
{
  const struct mp_source_function *loads = function->loads;
  struct mp_span frames = mp_find_frames (map->profile, loads->profiled);
  mp_signature_calls old = { 0 };
  if (strcmp (mp_profile_function (map->profile, loads->profiled).signature,
              loads->signature)
      != 0)
    mp_match_stale_calls (map->profile, loads,
                          mp_setting (map->options, MP_OPT_SALVAGE), &old);

  table->length = 0;
  for (uint64_t i = 0, count = 0;
       i < prefetches->chosen.length
       && mp_count_transformation (map->options, &count);
       i++)
    for (int depth = 0; depth < MP_LOAD_DEPTH; depth++)
      {
        const struct mp_prefetch *prefetch = &prefetches->chosen.at[i];
        if (prefetch->name.frames[depth] - frames.first >= frames.count)
          continue;
        struct mp_frame frame
            = mp_profile_frame (map->profile, prefetch->name.frames[depth]);
        struct entry entry = { .depth = depth, .numbered = { *prefetch, i } };
        if (locate (loads, &old, frame, &entry.where))
          mp_write_bytes (table, &entry, sizeof entry);
        else
          mp_remark_prefetch (
              sink,
              (struct mp_location){ function->file, function->line,
                                    function->column },
              function->name, prefetch,
              "its load is no longer in the source; profile again");
      }
  MP_RELEASE (old);
}

/* Set *ENTRY to the one at INDEX of TABLE, or return false at the end.  */

static bool
read_entry (struct mp_prefetch_table table, size_t index, struct entry *entry)
{
  if (index >= table.size / sizeof *entry)
    return false;
  memcpy (entry, table.bytes + index * sizeof *entry, sizeof *entry);
  return entry->depth < MP_LOAD_DEPTH
         && entry->numbered.prefetch.kind < MP_PREFETCH_KINDS;
}

uint32_t
mp_frame_in_table (struct mp_prefetch_table table, struct mp_line_column where)
{
  struct entry entry;
  for (size_t i = 0; read_entry (table, i, &entry); i++)
    if (mp_line_column_key (entry.where) == mp_line_column_key (where))
      return entry.numbered.prefetch.name.frames[entry.depth];
  return MP_NONE;
}

void
mp_prefetches_in_table (struct mp_prefetch_table table,
                        const struct mp_load_name *name, int depth,

                        const struct mp_options *options,
                        mp_numbered_prefetches *found)
{
  struct entry entry;
  found->length = 0;
  /* Several callers may have asked for the same kind.  */
  bool has_kind[MP_PREFETCH_KINDS] = { false };
  for (size_t i = 0; read_entry (table, i, &entry); i++)
    if (!entry.depth && !has_kind[entry.numbered.prefetch.kind]
        && mp_is_prefetch_for (&entry.numbered.prefetch, name, depth)
        && mp_count_transformation (options,
                                    &(uint64_t){ entry.numbered.number }))
      {
        has_kind[entry.numbered.prefetch.kind] = true;
        MP_PUSH (*found, entry.numbered);
      }
}

void
mp_remark_prefetch (mp_remark_sink *sink, struct mp_location where,
                    const char *function, const struct mp_prefetch *prefetch,
                    const char *obstacle)
{
  char *name = mp_demangle (function, true);
  if (obstacle)
    mp_remark (sink, MP_MISSED, where, "no %s prefetch in %s: %s",
               mp_prefetch_name (prefetch->kind), name, obstacle);
  else
    mp_remark (sink, MP_OPTIMIZED, where,
               "%s prefetch in %s, %" PRId32 " bytes %s the load",
               mp_prefetch_name (prefetch->kind), name,
               abs (prefetch->distance),
               prefetch->distance < 0 ? "before" : "after");
  free (name);
}
