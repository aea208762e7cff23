/* SPDX-License-Identifier: GPL-3.0-or-later */
/* raw.c -- read a raw profile into a merger.
   A record refers only to earlier ones, so one pass reads it all and no
   damage can make a cycle.  */
#include "profile/import/importers.h"
#include "profile/classify/idle.h"
#include "profile/format/layout.h"
#include "profile/format/tagged.h"
#include "profile/import/raw-run.h"
#include "profile/support/hash.h"

/* A frame of the raw profile.  */
struct frame
{
  /* Its index in the merger.  */
  uint32_t merged;
  /* The index in the file of the frame that it is inlined into, or
     MP_NONE.  */
  uint32_t outer;
};

/* A node of the raw profile's calling context tree.  */
struct call
{
  /* The merger's stack for the call's innermost frame, or MP_NONE.  */
  uint32_t stack;
  /* Whether uninstrumented code lies between that frame and this call's
     callee.  */
  bool in_uninstrumented;
  /* Whether the callee is an allocation function.  */
  bool calls_allocator;
  /* Whether the callee may go on using what it allocates.  */
  bool opaque;
  /* Whether this call, or one of its callers, works for such a callee.  */
  bool for_uninstrumented;
};

/* What a function does with the result of a call; see format/layout.h.  */
struct result
{
  char *layout;
  uint64_t returned, offset;
};

/* The state of reading one raw profile.  */
struct reader
{
  /* Where the records go.  */
  struct mp_merger *merger;
  /* The position in the file.  */
  struct mp_cursor cursor;
  /* The totals of its one run.  */
  struct mp_totals totals;
  /* Whether that was of a child which inherited most of its heap.  */
  bool inherited;
  /* The file's string table, and its size.  */
  const char *strings;
  uint32_t string_bytes;
  /* The merger's index of each function so far.  */
  mp_indices functions;
  /* The frames and calls so far, in the file's order.  */
  MP_VEC (struct frame) frames;
  MP_VEC (struct call) calls;
  /* The contexts and the tagged tables.  */
  struct mp_raw_contents contents;
  /* What the functions say of the results of their calls, a map from a
     function's index and a location to one of those, and the same from a frame
     of the merger.  */
  MP_VEC (struct result) results;
  struct mp_map located_results, frame_results;
  /* Scratch space for push_inline_stack.  */
  mp_indices inline_stack;
};

/* Read a reference to one of READER's strings.  */

static const char *
read_string (struct reader *reader)
{
  return reader->strings
         + mp_read_index (&reader->cursor, reader->string_bytes);
}

/* Read one unit from READER.  */

static void
read_unit (struct reader *reader)
{
  struct mp_unit unit = { .path = read_string (reader) };
  mp_read_u32 (&reader->cursor);
  for (int i = 0; i < MP_FINGERPRINT_LENGTH; i++)
    unit.fingerprint[i] = mp_read_u64 (&reader->cursor);
  mp_merge_unit (reader->merger, &unit);
}

/* Note in READER the LINES that follow the signature of its next function.  */

static void
read_results (struct reader *reader, const char *lines)
{
  while (*lines)
    {
      char *line = xstrndup (lines + 1, strcspn (lines + 1, "\n"));
      const char *rest = line;
      struct mp_layout_item call;
      lines += 1 + strlen (line);
      if (mp_read_layout_item (&rest, &call))
        {
          mp_map_intern (&reader->located_results,
                         mp_mix (reader->functions.length,
                                 mp_pair (call.numbers[0], call.numbers[1])),
                         reader->results.length);
          char *end;
          uint64_t offset = strtoul (call.name, &end, 10);
          MP_PUSH (reader->results,
                   (struct result){ xstrdup (end + (*end == ',')),
                                    call.numbers[2], offset });
        }
      free (line);
    }
}

/* Return the type of CONTEXT in READER.  It is the
   largest that fits the blocks, among those that the callers of the allocation
   function give them.  */

static struct mp_block_type
find_type (const struct reader *reader, const struct mp_context *context)
{
  const uint64_t *counters = context->counters;
  struct mp_block_type best = { NULL, 0 };
  uint64_t offset = 0;
  for (uint32_t stack = context->stack;
       stack != MP_NONE && counters[MP_COUNT];)
    {
      const struct mp_merged_stack *top = &reader->merger->stacks.at[stack];
      uint32_t index = mp_map_find (&reader->frame_results, top->frame);
      if (index == MP_NONE)
        break;
      struct result result = reader->results.at[index];
      uint32_t size = mp_layout_size (result.layout);
      if (size > (best.layout ? mp_layout_size (best.layout) : 0)
          && offset + result.offset + size
                 <= counters[MP_BYTES] / counters[MP_COUNT])
        best = (struct mp_block_type){ result.layout, offset + result.offset };
      offset += result.returned - 1;
      stack = result.returned ? top->caller : MP_NONE;
    }
  return best;
}

/* Read one function from READER.  */

static void
read_function (struct reader *reader)
{
  struct mp_function function;
  function.name = read_string (reader);
  function.file = read_string (reader);
  const char *text = read_string (reader);
  char *signature = xstrndup (text, strcspn (text, "\n"));
  function.signature = signature;
  read_results (reader, text + strlen (signature));
  function.flags = mp_read_u32 (&reader->cursor);
  function.guid
      = (function.flags & MP_FUNCTION_LOADS ? mp_loads_guid
                                            : mp_guid) (function.name);
  MP_PUSH (reader->functions, mp_merge_function (reader->merger, &function));
  free (signature);
}

/* Read one frame from READER.  */

static void
read_frame (struct reader *reader)
{
  struct mp_cursor *cursor = &reader->cursor;
  struct mp_frame frame;
  uint32_t function = mp_read_index (cursor, reader->functions.length);
  frame.file = read_string (reader);
  frame.line = mp_read_u32 (cursor);
  frame.line_offset = (int32_t) mp_read_u32 (cursor);
  frame.column = mp_read_u32 (cursor);
  uint32_t outer = mp_read_optional_index (cursor, reader->frames.length);
  if (cursor->failed)
    return;
  frame.function = reader->functions.at[function];
  uint32_t merged = mp_merge_frame (reader->merger, &frame);
  uint32_t result = mp_map_find (
      &reader->located_results,
      mp_mix (function, mp_pair (frame.line_offset, frame.column)));
  if (result != MP_NONE)
    mp_map_intern (&reader->frame_results, merged, result);
  MP_PUSH (reader->frames, (struct frame){ merged, outer });
}

/* Push FRAME of READER, and the frames that it is inlined into, onto STACK.
   Return the new stack.  */

static uint32_t
push_inline_stack (struct reader *reader, uint32_t frame, uint32_t stack)
{
  mp_indices *frames = &reader->inline_stack;
  for (frames->length = 0; frame != MP_NONE && frames->length <= MP_MAX_DEPTH;
       frame = reader->frames.at[frame].outer)
    MP_PUSH (*frames, reader->frames.at[frame].merged);
  for (size_t i = frames->length; i-- > 0;)
    stack = mp_merge_stack (reader->merger, frames->at[i], stack,
                            i + 1 < frames->length);
  return stack;
}

/* Read one call from READER.  */

static void
read_call (struct reader *reader)
{
  struct mp_cursor *cursor = &reader->cursor;
  uint32_t frame = mp_read_optional_index (cursor, reader->frames.length);
  uint32_t caller = mp_read_optional_index (cursor, reader->calls.length);
  uint32_t flags = mp_read_u32 (cursor);

  struct call call = { .stack = MP_NONE };
  if (flags & MP_CALL_TRUNCATED)
    call.stack
        = mp_merge_stack (reader->merger, MP_FRAME_TRUNCATED, MP_NONE, false);
  else if (caller != MP_NONE)
    call = reader->calls.at[caller];
  call.in_uninstrumented |= (flags & MP_CALL_FROM_UNINSTRUMENTED) != 0;
  call.for_uninstrumented |= call.opaque
                             && (flags & MP_CALL_FROM_UNINSTRUMENTED)
                             && (flags & MP_CALL_FOR_CALLER);
  if (frame != MP_NONE)
    {
      if (call.in_uninstrumented && call.stack != MP_NONE)
        call.stack = mp_merge_stack (reader->merger, MP_FRAME_UNINSTRUMENTED,
                                     call.stack, false);
      call.stack = push_inline_stack (reader, frame, call.stack);
      call.in_uninstrumented = false;
    }
  call.in_uninstrumented |= (flags & MP_CALL_IN_LIBRARY) != 0;
  call.calls_allocator = flags & MP_CALL_ALLOCATOR;
  call.opaque = flags & MP_CALL_OPAQUE;
  MP_PUSH (reader->calls, call);
}

/* Read from READER the COUNTERS that version 2 added.  */

static void
read_steady_state (struct reader *reader, uint64_t *counters)
{
  for (int i = MP_REALLOCATED_BYTES; i <= MP_UNSAMPLED_BYTES; i++)
    counters[i] = mp_read_u64 (&reader->cursor);
  if (!reader->inherited || counters[MP_COUNT])
    return;
  /* What a child does with its parent's allocations is kept apart, since it
     may only be taking a snapshot.  */
  struct mp_reach reach = mp_reach_of (counters);
  counters[MP_CHILD_USED_BYTES] = mp_estimate_used_bytes (&reach);
  for (int i = MP_STEADY_BYTES; i <= MP_UNSAMPLED_BYTES; i++)
    counters[i] = 0;
}

/* Read one context from READER.  */

static void
read_context (struct reader *reader)
{
  struct mp_cursor *cursor = &reader->cursor;
  uint32_t index = mp_read_optional_index (cursor, reader->calls.length);
  uint32_t hint = mp_read_index (cursor, MP_NO_HINT + 1);
  struct call call = index == MP_NONE ? (struct call){ .stack = MP_NONE }
                                      : reader->calls.at[index];

  struct mp_context context = { .stack = call.stack };
  if (call.stack == MP_NONE)
    context.stack = mp_merge_stack (reader->merger, MP_FRAME_UNINSTRUMENTED,
                                    MP_NONE, false);
  else if (call.in_uninstrumented || !call.calls_allocator)
    context.flags = MP_CONTEXT_IN_CALLEE;
  if (call.opaque || call.for_uninstrumented
      || (call.stack == MP_NONE && reader->totals.steady_runs))
    context.flags |= MP_CONTEXT_UNSEEN;
  for (int i = MP_COUNT; i <= MP_WALL_WEIGHTED_BYTES; i++)
    context.counters[i] = mp_read_u64 (cursor);
  if (reader->totals.steady_runs)
    read_steady_state (reader, context.counters);
  if (hint != MP_NO_HINT)
    context.counters[MP_HINTED_BYTES] = context.counters[MP_BYTES];
  if (hint < MP_MIN_NOTCOLD_HINT)
    context.counters[MP_COLD_HINTED_BYTES] = context.counters[MP_BYTES];
  if (reader->totals.steady_runs
      && hint == MP_FIRST_POOL_HINT + MP_MOSTLY_IDLE_HEAP - MP_FIRST_POOL)
    context.counters[MP_MOSTLY_IDLE_HINTED_BYTES] = context.counters[MP_BYTES];
  MP_PUSH (reader->contents.contexts, context);
  MP_PUSH (reader->contents.types, find_type (reader, &context));
}

/* Read one load from READER.  */

static void
read_load (struct reader *reader)
{
  struct mp_cursor *cursor = &reader->cursor;
  struct mp_load load;
  uint32_t frame = mp_read_optional_index (cursor, reader->frames.length);
  load.name.field = mp_read_u32 (cursor);
  load.bounded = mp_read_index (cursor, 2);
  uint32_t source = mp_read_optional_index (cursor, reader->frames.length);
  mp_read_load_counts (cursor, &load.pattern, load.counters);
  if (cursor->failed)
    return;
  load.source = source == MP_NONE ? source : reader->frames.at[source].merged;
  for (int i = 0; i < MP_LOAD_DEPTH; i++)
    {
      load.name.frames[i]
          = frame == MP_NONE ? frame : reader->frames.at[frame].merged;
      frame = frame == MP_NONE ? frame : reader->frames.at[frame].outer;
    }
  mp_merge_load (reader->merger, &load);
}

/* Read the tagged tables from READER.  On failure fill in *ERROR and return
   false.  */

/* Copy the tagged tables of READER, which follow COUNTS records of the others.
   The loads stay in the file, at *LOADS.  On failure fill in *ERROR and return
   false.  */

static bool
read_tagged_tables (struct reader *reader, const uint32_t *counts,
                    struct mp_tagged_table *loads, struct mp_error *error)
{
  _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
                 "the records are copied as they are");
  static const size_t sizes[]
      = { sizeof (struct mp_raw_unit), sizeof (struct mp_raw_function),
          sizeof (struct mp_raw_frame), sizeof (struct mp_raw_call),
          sizeof (struct mp_raw_context) };
  struct mp_cursor cursor = reader->cursor;
  for (size_t i = 0; i < ARRAY_SIZE (sizes); i++)
    mp_read_bytes (&cursor, counts[i] * sizes[i]);
  for (int tag = 0; tag < MP_RAW_TAGS && !cursor.failed; tag++)
    {
      struct mp_tagged_header header = mp_raw_tagged_header (tag);
      struct mp_tagged_table table;
      if (!mp_find_tagged_table (cursor, header.tag, header.record_bytes,
                                 &table, error))
        return false;
      if (tag == MP_RAW_LOADS)
        {
          *loads = table;
          continue;
        }
      char *records
          = XNEWVEC (char, (size_t) table.count *header.record_bytes);
      for (size_t i = 0; i < table.count; i++)
        memcpy (records + i * header.record_bytes,
                cursor.data + table.offset + i * table.record_bytes,
                header.record_bytes);
      reader->contents.records[tag] = records;
      reader->contents.counts[tag] = table.count;
    }
  return (!cursor.failed
          && mp_check_raw_tables (&reader->contents,
                                  counts[ARRAY_SIZE (sizes) - 1],
                                  reader->string_bytes))
         || mp_fail_damaged (error, cursor.offset);
}

static void
release_reader (struct reader *reader)
{
  MP_RELEASE (reader->functions);
  MP_RELEASE (reader->frames);
  MP_RELEASE (reader->calls);
  MP_RELEASE (reader->inline_stack);
  MP_RELEASE (reader->contents.contexts);
  MP_RELEASE (reader->contents.types);
  for (int tag = 0; tag < MP_RAW_TAGS; tag++)
    free (reader->contents.records[tag]);
  for (size_t i = 0; i < reader->results.length; i++)
    free (reader->results.at[i].layout);
  MP_RELEASE (reader->results);
  mp_map_release (&reader->located_results);
  mp_map_release (&reader->frame_results);
}

/* Read from READER the part of the header that version 2
   added.  */

static void
read_added_header (struct reader *reader)
{
  struct mp_cursor *cursor = &reader->cursor;
  struct mp_totals *totals = &reader->totals;
  uint64_t origin = mp_read_u64 (cursor);
  reader->inherited = origin == MP_INHERITED_HEAP;
  totals->steady_runs = 1;
  totals->forked_runs = origin != MP_NOT_FORKED;
  uint64_t work = mp_read_u64 (cursor);
  totals->parent_work = reader->inherited ? 0 : work;
  totals->child_work = reader->inherited ? work : 0;
  totals->peak_live_bytes = mp_read_u64 (cursor);
  totals->process_bytes = mp_read_u64 (cursor);
}

bool
mp_merge_raw (struct mp_merger *merger, const struct mp_input *input,
              struct mp_error *error)
{
  static void (*const read_record[]) (struct reader *)
      = { read_unit, read_function, read_frame, read_call, read_context };
  uint32_t counts[ARRAY_SIZE (read_record)];
  struct reader reader
      = { .merger = merger,
          .totals = { .runs = 1 },
          .cursor = { .data = input->data, .size = input->size } };
  struct mp_cursor *cursor = &reader.cursor;

  mp_read_bytes (cursor, MP_MAGIC_BYTES);
  uint32_t version = mp_read_u32 (cursor);
  uint32_t program = mp_read_u32 (cursor);
  mp_read_u64 (cursor);
  reader.totals.run_ms = mp_read_u64 (cursor);
  reader.string_bytes = mp_read_u32 (cursor);
  for (size_t table = 0; table < ARRAY_SIZE (counts); table++)
    counts[table] = mp_read_u32 (cursor);
  if (version > MP_OLDEST_RAW_VERSION)
    read_added_header (&reader);
  reader.strings = (const char *) mp_read_bytes (cursor, reader.string_bytes);
  if (cursor->failed || program >= reader.string_bytes
      || reader.strings[reader.string_bytes - 1])
    return mp_fail_damaged (error, cursor->offset);

  struct mp_tagged_table loads = { 0 };
  bool tagged = version >= MP_FIRST_TAGGED_VERSION;
  if (tagged && !read_tagged_tables (&reader, counts, &loads, error))
    {
      release_reader (&reader);
      return false;
    }
  mp_describe_raw_run (&reader.contents,
                       mp_hash_bytes (input->data, input->size),
                       &reader.totals);
  mp_merge_runs (merger, &reader.totals);
  mp_merge_program (merger, reader.strings + program);
  for (size_t table = 0; table < ARRAY_SIZE (counts); table++)
    for (uint32_t i = 0;
         i < counts[table] && !cursor->failed && !merger->too_deep; i++)
      read_record[table](&reader);
  cursor->failed |= !tagged && cursor->offset != cursor->size;
  if (!cursor->failed && !merger->too_deep)
    mp_merge_raw_contents (merger, &reader.contents, reader.strings);
  for (size_t i = 0; i < loads.count && !cursor->failed; i++)
    {
      cursor->offset = loads.offset + i * loads.record_bytes;
      read_load (&reader);
    }
  release_reader (&reader);
  return merger->too_deep || !cursor->failed
         || mp_fail_damaged (error, cursor->offset);
}
