/* SPDX-License-Identifier: GPL-3.0-or-later */
/* read.c -- read the records of an indexed profile.  */
#include "profile/indexed/read.h"
#include "profile/format/input.h"
#include "profile/format/tagged.h"
#include "profile/support/hash.h"

/* An open profile.  */
struct mp_profile
{
  /* The mapped file, or the image in memory.  */
  struct mp_input input;
  /* The version of its format.  */
  uint32_t version;
  /* The sums from the header.  */
  struct mp_totals totals;
  /* The number of records in each table.  */
  uint32_t counts[MP_TABLES];
  /* Where each table starts in INPUT, and the size of its records.  */
  size_t offsets[MP_TABLES], record_bytes[MP_TABLES];
  /* What mp_profile_amend has put in the place of two tables, or NULL.  */
  struct mp_context *contexts;
  struct mp_rule_node *nodes;
  /* The offset at which damage was first found, or 0.  */
  size_t damage;
};

/* Read from CURSOR the part of PROFILE's header that later versions added.  */

static void
read_added_header (struct mp_profile *profile, struct mp_cursor *cursor)
{
  profile->counts[MP_MARKS] = mp_read_index (cursor, MP_MAX_MARKS + 1);
  profile->counts[MP_RULES] = mp_read_index (cursor, MP_STACK_INLINED);
  profile->counts[MP_RULE_NODES] = mp_read_index (cursor, MP_STACK_INLINED);
  uint32_t flags = mp_read_u32 (cursor);
  profile->totals.has_rule = flags & MP_HAS_RULE;
  profile->totals.has_regions = flags & MP_HAS_REGIONS;
  profile->totals.placed_bytes = mp_read_u64 (cursor);
  profile->totals.rule_id = mp_read_u64 (cursor);
  profile->totals.steady_runs = mp_read_u64 (cursor);
  profile->totals.forked_runs = mp_read_u64 (cursor);
  profile->totals.parent_work = mp_read_u64 (cursor);
  profile->totals.child_work = mp_read_u64 (cursor);
  profile->totals.peak_live_bytes = mp_read_u64 (cursor);
  profile->totals.steady_live_bytes = mp_read_u64 (cursor);
  profile->totals.process_bytes = mp_read_u64 (cursor);
  if (profile->version < MP_FIRST_TAGGED_VERSION)
    return;
  profile->totals.is_weighted = true;
  profile->totals.weight = mp_read_u64 (cursor);
  profile->totals.forking_runs = mp_read_u64 (cursor);
  profile->totals.workers = mp_read_u64 (cursor);
  profile->totals.timeline_bytes = mp_read_u64 (cursor);
  profile->totals.timeline_id = mp_read_u64 (cursor);
}

/* Read the header of PROFILE, and find its tables.  On failure fill in *ERROR
   and return false.  */

static bool
read_header (struct mp_profile *profile, struct mp_error *error)
{
  struct mp_cursor cursor = { .data = profile->input.data,
                              .size = profile->input.size,
                              .offset = MP_MAGIC_BYTES };
  profile->version = mp_read_u32 (&cursor);
  mp_read_bytes (&cursor, MP_DIGEST_OFFSET - cursor.offset);
  profile->totals.digest = mp_read_u64 (&cursor);
  profile->totals.runs = mp_read_u64 (&cursor);
  profile->totals.run_ms = mp_read_u64 (&cursor);
  profile->totals.llvm_runs = mp_read_u64 (&cursor);
  profile->totals.charged_accesses = mp_read_u64 (&cursor);
  for (int table = 0; table < MP_MARKS; table++)
    profile->counts[table] = mp_read_index (&cursor, MP_STACK_INLINED);
  if (profile->version > MP_OLDEST_INDEXED_VERSION)
    read_added_header (profile, &cursor);
  for (int table = 0; table < MP_UNTAGGED_TABLES; table++)
    {
      profile->offsets[table] = cursor.offset;
      profile->record_bytes[table] = mp_record_size (table, profile->version);
      mp_read_bytes (&cursor,
                     profile->counts[table] * profile->record_bytes[table]);
    }
  if (cursor.failed
      || (profile->version < MP_FIRST_TAGGED_VERSION
          && cursor.offset != cursor.size)
      || profile->counts[MP_FUNCTIONS] < MP_PSEUDO_FRAMES
      || profile->counts[MP_FRAMES] < MP_PSEUDO_FRAMES
      || !profile->counts[MP_STRINGS]
      || cursor.data[profile->offsets[MP_STRINGS + 1] - 1])
    return mp_fail_damaged (error, MP_DIGESTED_OFFSET);

  for (int table = MP_UNTAGGED_TABLES; table < MP_TABLES; table++)
    {
      struct mp_tagged_table found;
      if (!mp_find_tagged_table (cursor, mp_table_kind (table).tag,
                                 mp_record_size (table, profile->version),
                                 &found, error))
        return false;
      profile->offsets[table] = found.offset;
      profile->record_bytes[table] = found.record_bytes;
      profile->counts[table] = found.count;
    }
  return true;
}

struct mp_profile *
mp_profile_from_input (struct mp_input *input, struct mp_error *error)
{
  struct mp_profile *profile = XCNEW (struct mp_profile);
  profile->input = *input;
  *input = (struct mp_input){ 0 };
  if (read_header (profile, error))
    return profile;
  mp_profile_close (profile);
  return NULL;
}

struct mp_profile *
mp_profile_from_image (mp_buffer *image, struct mp_error *error)
{
  struct mp_input input = { .data = image->at, .size = image->length };
  *image = (mp_buffer){ 0 };
  if (mp_input_identify (&input, error))
    return mp_profile_from_input (&input, error);
  mp_input_close (&input);
  return NULL;
}

void
mp_profile_close (struct mp_profile *profile)
{
  if (!profile)
    return;
  mp_input_close (&profile->input);
  free (profile->contexts);
  free (profile->nodes);
  free (profile);
}

void
mp_profile_amend (struct mp_profile *profile, const struct mp_totals *totals,
                  struct mp_context *contexts, struct mp_rule_node *nodes)
{
  free (profile->contexts);
  free (profile->nodes);
  profile->totals = *totals;
  profile->contexts = contexts;
  profile->nodes = nodes;
}

const struct mp_totals *
mp_profile_totals (const struct mp_profile *profile)
{
  return &profile->totals;
}

uint32_t
mp_profile_count (const struct mp_profile *profile, enum mp_table table)
{
  return profile->counts[table];
}

/* Return a cursor on the record at INDEX of TABLE in PROFILE.  */

static inline struct mp_cursor
open_record (const struct mp_profile *profile, enum mp_table table,
             uint32_t index)
{
  bool missing = index >= profile->counts[table];
  size_t offset = profile->offsets[table]
                  + (missing ? 0 : index * profile->record_bytes[table]);
  return (struct mp_cursor){ profile->input.data, profile->input.size, offset,
                             missing };
}

/* Note in PROFILE whether reading RECORD failed.  */

static inline void
close_record (struct mp_profile *profile, const struct mp_cursor *record)
{
  if (record->failed && !profile->damage)
    profile->damage = record->offset;
}

/* Read a reference to one of PROFILE's strings from RECORD.  */

static const char *
read_string (const struct mp_profile *profile, struct mp_cursor *record)
{
  return (const char *) profile->input.data + profile->offsets[MP_STRINGS]
         + mp_read_index (record, profile->counts[MP_STRINGS]);
}

const char *
mp_profile_program (struct mp_profile *profile, uint32_t index)
{
  struct mp_cursor record = open_record (profile, MP_PROGRAMS, index);
  const char *name = read_string (profile, &record);
  close_record (profile, &record);
  return name;
}

struct mp_unit
mp_profile_unit (struct mp_profile *profile, uint32_t index)
{
  struct mp_cursor record = open_record (profile, MP_UNITS, index);
  struct mp_unit unit = { .path = read_string (profile, &record) };
  for (int i = 0; i < MP_FINGERPRINT_LENGTH; i++)
    unit.fingerprint[i] = mp_read_u64 (&record);
  close_record (profile, &record);
  return unit;
}

struct mp_function
mp_profile_function (struct mp_profile *profile, uint32_t index)
{
  struct mp_cursor record = open_record (profile, MP_FUNCTIONS, index);
  struct mp_function function;
  function.guid = mp_read_u64 (&record);
  function.name = read_string (profile, &record);
  function.file = read_string (profile, &record);
  function.signature = read_string (profile, &record);
  function.flags = mp_read_u32 (&record);
  close_record (profile, &record);
  return function;
}

struct mp_frame
mp_profile_frame (struct mp_profile *profile, uint32_t index)
{
  struct mp_cursor record = open_record (profile, MP_FRAMES, index);
  struct mp_frame frame;
  frame.function = mp_read_index (&record, profile->counts[MP_FUNCTIONS]);
  frame.line_offset = (int32_t) mp_read_u32 (&record);
  frame.column = mp_read_u32 (&record);
  frame.line = mp_read_u32 (&record);
  frame.file = read_string (profile, &record);
  close_record (profile, &record);
  return frame;
}

struct mp_profile_arc
mp_profile_arc (struct mp_profile *profile, uint32_t index)
{
  struct mp_cursor record = open_record (profile, MP_ARCS, index);
  struct mp_profile_arc arc;
  arc.frame = mp_read_index (&record, profile->counts[MP_FRAMES]);
  arc.callee = mp_read_index (&record, profile->counts[MP_FUNCTIONS]);
  close_record (profile, &record);
  return arc;
}

struct mp_stack
mp_profile_stack (struct mp_profile *profile, uint32_t index)
{
  struct mp_cursor record = open_record (profile, MP_STACKS, index);
  uint32_t word = mp_read_u32 (&record);
  struct mp_stack stack = { word & ~MP_STACK_INLINED, mp_read_u32 (&record),
                            word & MP_STACK_INLINED };
  record.failed |= stack.frame >= profile->counts[MP_FRAMES]
                   || (stack.caller != MP_NONE
                       && stack.caller >= profile->counts[MP_STACKS]);
  close_record (profile, &record);
  return record.failed
             ? (struct mp_stack){ MP_FRAME_TRUNCATED, MP_NONE, false }
             : stack;
}

struct mp_context
mp_profile_context (struct mp_profile *profile, uint32_t index)
{
  if (profile->contexts && index < profile->counts[MP_CONTEXTS])
    return profile->contexts[index];
  struct mp_cursor record = open_record (profile, MP_CONTEXTS, index);
  struct mp_context context = { 0 };
  context.stack = mp_read_index (&record, profile->counts[MP_STACKS]);
  uint32_t word = mp_read_index (&record, MP_HEAPS << MP_CONTEXT_HEAP_SHIFT);
  uint32_t reason
      = word % (1U << MP_CONTEXT_HEAP_SHIFT) >> MP_CONTEXT_REASON_SHIFT;
  record.failed |= reason >= MP_HEAP_REASONS;
  context.flags = word % (1U << MP_CONTEXT_REASON_SHIFT);
  context.reason = reason < MP_HEAP_REASONS ? reason : MP_WHY_NO_RULE;
  context.heap = word >> MP_CONTEXT_HEAP_SHIFT;
  context.id = mp_read_u64 (&record);
  context.budget_needed = mp_read_u64 (&record);
  for (int i = 0; i < mp_counter_count (profile->version); i++)
    context.counters[i] = mp_read_u64 (&record);
  close_record (profile, &record);
  return context;
}

/* Read from RECORD a reference to a frame of PROFILE that is in the
   source.  */

static uint32_t
read_real_frame (const struct mp_profile *profile, struct mp_cursor *record)
{
  uint32_t frame = mp_read_index (record, profile->counts[MP_FRAMES]);
  record->failed |= frame < MP_PSEUDO_FRAMES;
  return frame;
}

uint32_t
mp_profile_mark (struct mp_profile *profile, uint32_t number)
{
  struct mp_cursor record = open_record (profile, MP_MARKS, number);
  uint32_t frame = read_real_frame (profile, &record);
  close_record (profile, &record);
  return frame;
}

struct mp_frame_rule
mp_profile_rule (struct mp_profile *profile, uint32_t index)
{
  struct mp_cursor record = open_record (profile, MP_RULES, index);
  struct mp_frame_rule rule;
  rule.frame = read_real_frame (profile, &record);
  uint32_t word = mp_read_u32 (&record);
  rule.root = word & ~MP_RULE_FILLED;
  rule.filled = word & MP_RULE_FILLED;
  record.failed |= rule.root >= profile->counts[MP_RULE_NODES];
  close_record (profile, &record);
  return rule;
}

struct mp_rule_node
mp_profile_rule_node (struct mp_profile *profile, uint32_t index)
{
  if (profile->nodes && index < profile->counts[MP_RULE_NODES])
    return profile->nodes[index];
  struct mp_cursor record = open_record (profile, MP_RULE_NODES, index);
  uint32_t nodes = profile->counts[MP_RULE_NODES];
  struct mp_rule_node node;
  node.mark = mp_read_optional_index (&record, profile->counts[MP_MARKS]);
  node.absent = mp_read_optional_index (&record, nodes);
  node.present = mp_read_optional_index (&record, nodes);
  node.heap = mp_read_index (&record, MP_HEAPS);
  node.bytes = mp_read_u64 (&record);
  if (node.mark != MP_NONE)
    record.failed |= node.absent != index + 1 || node.present <= node.absent
                     || node.present == MP_NONE;
  close_record (profile, &record);
  return record.failed ? (struct mp_rule_node){ MP_NONE, MP_NONE, MP_NONE,
                                                MP_DEFAULT_HEAP, 0 }
                       : node;
}

struct mp_load
mp_profile_load (struct mp_profile *profile, uint32_t index)
{
  struct mp_cursor record = open_record (profile, MP_LOADS, index);
  struct mp_load load;
  for (int i = 0; i < MP_LOAD_DEPTH; i++)
    load.name.frames[i]
        = mp_read_optional_index (&record, profile->counts[MP_FRAMES]);
  load.name.field = mp_read_u32 (&record);
  load.bounded = mp_read_index (&record, 2);
  load.source = mp_read_optional_index (&record, profile->counts[MP_FRAMES]);
  mp_read_load_counts (&record, &load.pattern, load.counters);
  close_record (profile, &record);
  return record.failed ? (struct mp_load){ .name.frames = { MP_NONE },
                                           .source = MP_NONE }
                       : load;
}

struct mp_entry
mp_profile_entry (struct mp_profile *profile, enum mp_table table,
                  uint32_t index)
{
  struct mp_cursor record = open_record (profile, table, index);
  struct mp_table_kind kind = mp_table_kind (table);
  struct mp_entry entry = { .string = "" };
  if (kind.has_string)
    entry.string = read_string (profile, &record);
  else
    entry.number = mp_read_index (&record, profile->counts[MP_INTERVALS]);
  entry.key = mp_read_index (
      &record, kind.has_context ? profile->counts[MP_CONTEXTS] : MP_NONE);
  entry.values[0] = mp_read_u64 (&record);
  entry.values[1] = mp_read_u64 (&record);
  close_record (profile, &record);
  return entry;
}

bool
mp_profile_check_tree (struct mp_profile *profile, uint32_t root)
{
  /* A tree is stored in preorder, so each leaf but the last is followed by the
     latest "present" child that is still to come.  */
  uint32_t pending[MP_MAX_TREE_NODES];
  size_t count = 0;
  for (uint32_t i = 0; i < MP_MAX_TREE_NODES; i++)
    {
      struct mp_rule_node node = mp_profile_rule_node (profile, root + i);
      if (node.mark != MP_NONE)
        pending[count++] = node.present;
      else if (!count)
        return !profile->damage;
      else if (pending[--count] != root + i + 1)
        break;
    }
  if (!profile->damage)
    profile->damage = profile->offsets[MP_RULE_NODES];
  return false;
}

void
mp_profile_frames (struct mp_profile *profile, uint32_t stack,
                   mp_indices *frames)
{
  frames->length = 0;
  while (stack != MP_NONE && frames->length < MP_MAX_DEPTH)
    {
      struct mp_stack top = mp_profile_stack (profile, stack);
      MP_PUSH (*frames, top.frame);
      stack = profile->damage ? MP_NONE : top.caller;
    }
  /* Only a cycle of callers can make a stack this deep.  */
  if (stack != MP_NONE)
    profile->damage = profile->offsets[MP_STACKS];
}

bool
mp_profile_check (const struct mp_profile *profile, struct mp_error *error)
{
  return !profile->damage || mp_fail_damaged (error, profile->damage);
}

uint32_t *
mp_fold_stacks (struct mp_profile *profile, mp_stack_fold_fn *extend,
                void *data)
{
  uint32_t count = profile->counts[MP_STACKS];
  uint32_t *values = XNEWVEC (uint32_t, count);
  memset (values, 0xff, count * sizeof *values);
  mp_indices path = { 0 };
  for (uint32_t i = 0; i < count && !profile->damage; i++)
    {
      uint32_t stack = i;
      for (; stack != MP_NONE && values[stack] == MP_NONE
             && path.length <= MP_MAX_DEPTH;
           stack = mp_profile_stack (profile, stack).caller)
        MP_PUSH (path, stack);
      uint32_t value = stack == MP_NONE ? MP_NONE : values[stack];
      while (path.length)
        {
          stack = path.at[--path.length];
          value = values[stack]
              = extend (data, mp_profile_stack (profile, stack), value);
        }
    }
  MP_RELEASE (path);
  return values;
}

/* The mp_stack_fold_fn that computes depths.  Mark the profile DATA as damaged
   if a stack is too deep, which also detects cycles.  */

static uint32_t
compute_depth (void *data, struct mp_stack top, uint32_t outer)
{
  struct mp_profile *profile = data;
  uint32_t depth = outer == MP_NONE ? 1 : outer + 1;
  (void) top;
  if (depth > MP_MAX_DEPTH)
    profile->damage = profile->offsets[MP_STACKS];
  return depth;
}

/* Check the tables of PROFILE's groups rule.  */

static void
verify_rule (struct mp_profile *profile)
{
  for (uint32_t i = 0; i < profile->counts[MP_MARKS]; i++)
    if (mp_profile_mark (profile, i)
        <= (i ? mp_profile_mark (profile, i - 1) : 0))
      profile->damage = profile->offsets[MP_MARKS];
  for (uint32_t i = 0; i < profile->counts[MP_RULES]; i++)
    {
      struct mp_frame_rule rule = mp_profile_rule (profile, i);
      if (i && rule.frame <= mp_profile_rule (profile, i - 1).frame)
        profile->damage = profile->offsets[MP_RULES];
      mp_profile_check_tree (profile, rule.root);
    }
  for (uint32_t i = 0; i < profile->counts[MP_RULE_NODES]; i++)
    mp_profile_rule_node (profile, i);
}

bool
mp_profile_verify (struct mp_profile *profile, struct mp_error *error)
{
  const struct mp_input *input = &profile->input;
  if (mp_hash_bytes (input->data + MP_DIGESTED_OFFSET,
                     input->size - MP_DIGESTED_OFFSET)
      != profile->totals.digest)
    return mp_fail (error, MP_DAMAGED,
                    "the profile is damaged: its digest does not match");

  for (uint32_t i = 0; i < profile->counts[MP_PROGRAMS]; i++)
    mp_profile_program (profile, i);
  for (uint32_t i = 0; i < profile->counts[MP_UNITS]; i++)
    mp_profile_unit (profile, i);
  for (uint32_t i = 0; i < profile->counts[MP_FUNCTIONS]; i++)
    mp_profile_function (profile, i);
  for (uint32_t i = 0; i < profile->counts[MP_FRAMES]; i++)
    mp_profile_frame (profile, i);
  for (uint32_t i = 0; i < profile->counts[MP_ARCS]; i++)
    mp_profile_arc (profile, i);
  for (uint32_t i = 0; i < profile->counts[MP_CONTEXTS]; i++)
    mp_profile_context (profile, i);
  for (uint32_t i = 0; i < profile->counts[MP_LOADS]; i++)
    mp_profile_load (profile, i);
  for (int table = MP_FIRST_ENTRY_TABLE; table < MP_TABLES; table++)
    for (uint32_t i = 0; i < profile->counts[table]; i++)
      mp_profile_entry (profile, table, i);
  verify_rule (profile);
  free (mp_fold_stacks (profile, compute_depth, profile));
  return mp_profile_check (profile, error);
}
