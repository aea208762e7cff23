/* SPDX-License-Identifier: GPL-3.0-or-later */
/* write.c -- write a merger as an indexed profile, with every table sorted so
   that a compilation finds its part by binary search.  */
#include "profile/classify/idle.h"
#include "profile/classify/groups.h"
#include "profile/format/indexed.h"
#include "profile/format/tagged.h"
#include "profile/indexed/lookup.h"
#include "profile/merge/sort-stacks.h"
#include "profile/support/hash.h"
#include <assert.h>

/* The state of mp_merger_write.  */
struct writer
{
  /* What is being written.  */
  struct mp_merger *merger;
  /* The file's strings, in the order of their first use.  */
  struct mp_string_pool strings;
  /* The encoded records of each table.  */
  mp_buffer tables[MP_TABLES];
  /* For each of the merger's functions, frames and contexts, its index in the
     file.  */
  uint32_t *function_ranks, *frame_ranks, *context_ranks;
  /* The table of entries that is being written.  */
  enum mp_table table;
};

/* Return the string at OFFSET of WRITER's merger.  */

static const char *
string_at (const struct writer *writer, uint32_t offset)
{
  return mp_string_pool_get (&writer->merger->strings, offset);
}

/* Append to TABLE of WRITER a reference to the merger's string OFFSET.  */

static void
write_string (struct writer *writer, enum mp_table table, uint32_t offset)
{
  mp_write_u32 (
      &writer->tables[table],
      mp_string_pool_intern (&writer->strings, string_at (writer, offset)));
}

/* The comparison functions for the tables.  LEFT and RIGHT point to indices,
   and DATA to the writer.  */

static int
compare_programs (const void *left, const void *right, void *data)
{
  const struct writer *writer = data;
  const uint32_t *programs = writer->merger->programs.at;
  return strcmp (string_at (writer, programs[*(const uint32_t *) left]),
                 string_at (writer, programs[*(const uint32_t *) right]));
}

static int
compare_units (const void *left, const void *right, void *data)
{
  const struct writer *writer = data;
  const struct mp_merged_unit *a
      = &writer->merger->units.at[*(const uint32_t *) left];
  const struct mp_merged_unit *b
      = &writer->merger->units.at[*(const uint32_t *) right];
  const char *a_path = string_at (writer, a->path);
  const char *b_path = string_at (writer, b->path);
  int order = strcmp (lbasename (a_path), lbasename (b_path));
  if (!order)
    order = strcmp (a_path, b_path);
  for (int i = 0; !order && i < MP_FINGERPRINT_LENGTH; i++)
    order = MP_COMPARE (a->fingerprint[i], b->fingerprint[i]);
  return order;
}

static int
compare_functions (const void *left, const void *right, void *data)
{
  const struct writer *writer = data;
  const struct mp_merged_function *a
      = &writer->merger->functions.at[*(const uint32_t *) left];
  const struct mp_merged_function *b
      = &writer->merger->functions.at[*(const uint32_t *) right];
  if (a->guid != b->guid)
    return MP_COMPARE (a->guid, b->guid);
  if (a->flags != b->flags)
    return MP_COMPARE (a->flags, b->flags);
  return strcmp (lbasename (string_at (writer, a->file)),
                 lbasename (string_at (writer, b->file)));
}

static int
compare_frames (const void *left, const void *right, void *data)
{
  const struct writer *writer = data;
  const struct mp_merged_frame *a
      = &writer->merger->frames.at[*(const uint32_t *) left];
  const struct mp_merged_frame *b
      = &writer->merger->frames.at[*(const uint32_t *) right];
  if (a->function != b->function)
    return MP_COMPARE (writer->function_ranks[a->function],
                       writer->function_ranks[b->function]);
  if (a->line_offset != b->line_offset)
    return MP_COMPARE (a->line_offset, b->line_offset);
  return MP_COMPARE (a->column, b->column);
}

/* Return the inverse of PERMUTATION, which has COUNT elements.  */

static uint32_t *
invert (const uint32_t *permutation, size_t count)
{
  uint32_t *inverse = XNEWVEC (uint32_t, count);
  for (size_t i = 0; i < count; i++)
    inverse[permutation[i]] = i;
  return inverse;
}

/* Call WRITE for each of COUNT records of WRITER in the order of COMPARE.
   Return the position of each, in an array that the caller frees.  */

static uint32_t *
write_sorted (struct writer *writer, size_t count,
              int (*compare) (const void *, const void *, void *),
              void (*write) (struct writer *, uint32_t))
{
  uint32_t *order = XNEWVEC (uint32_t, count);
  for (size_t i = 0; i < count; i++)
    order[i] = i;
  qsort_r (order, count, sizeof *order, compare, writer);
  for (size_t i = 0; i < count; i++)
    write (writer, order[i]);
  uint32_t *ranks = invert (order, count);
  free (order);
  return ranks;
}

/* Append the merger's record at INDEX to one of WRITER's tables.  */

static void
write_program (struct writer *writer, uint32_t index)
{
  write_string (writer, MP_PROGRAMS, writer->merger->programs.at[index]);
}

static void
write_unit (struct writer *writer, uint32_t index)
{
  const struct mp_merged_unit *unit = &writer->merger->units.at[index];
  write_string (writer, MP_UNITS, unit->path);
  for (int i = 0; i < MP_FINGERPRINT_LENGTH; i++)
    mp_write_u64 (&writer->tables[MP_UNITS], unit->fingerprint[i]);
}

static void
write_function (struct writer *writer, uint32_t index)
{
  const struct mp_merged_function *function
      = &writer->merger->functions.at[index];
  mp_write_u64 (&writer->tables[MP_FUNCTIONS], function->guid);
  write_string (writer, MP_FUNCTIONS, function->name);
  write_string (writer, MP_FUNCTIONS, function->file);
  write_string (writer, MP_FUNCTIONS, function->signature);
  mp_write_u32 (&writer->tables[MP_FUNCTIONS], function->flags);
}

static void
write_frame (struct writer *writer, uint32_t index)
{
  const struct mp_merged_frame *frame = &writer->merger->frames.at[index];
  mp_buffer *table = &writer->tables[MP_FRAMES];
  mp_write_u32 (table, writer->function_ranks[frame->function]);
  mp_write_u32 (table, frame->line_offset);
  mp_write_u32 (table, frame->column);
  mp_write_u32 (table, frame->line);
  write_string (writer, MP_FRAMES, frame->file);
}

/* Order the numbers at LEFT and RIGHT.  */

static int
compare_numbers (const void *left, const void *right)
{
  return MP_COMPARE (*(const uint64_t *) left, *(const uint64_t *) right);
}

/* Fill WRITER's table of arcs.  */

static void
write_arcs (struct writer *writer)
{
  const struct mp_merger *merger = writer->merger;
  struct mp_map seen = { 0 };
  MP_VEC (uint64_t) arcs = { 0 };
  for (size_t i = 0; i < merger->stacks.length; i++)
    {
      const struct mp_merged_stack *stack = &merger->stacks.at[i];
      if (stack->caller == MP_NONE)
        continue;
      uint64_t arc = mp_pair (
          writer->frame_ranks[merger->stacks.at[stack->caller].frame],
          writer->function_ranks[merger->frames.at[stack->frame].function]);
      if (mp_map_intern (&seen, arc, i) == i)
        MP_PUSH (arcs, arc);
    }
  MP_SORT (arcs, compare_numbers);
  for (size_t i = 0; i < arcs.length; i++)
    {
      mp_write_u32 (&writer->tables[MP_ARCS], arcs.at[i] >> 32);
      mp_write_u32 (&writer->tables[MP_ARCS], arcs.at[i]);
    }
  MP_RELEASE (arcs);
  mp_map_release (&seen);
}

/* Return LLVM's id for STACK of MERGER.  SCRATCH is a buffer to work in.  */

static uint64_t
context_id (const struct mp_merger *merger, uint32_t stack, mp_buffer *scratch)
{
  scratch->length = 0;
  for (; stack != MP_NONE; stack = merger->stacks.at[stack].caller)
    {
      const struct mp_merged_frame *frame
          = &merger->frames.at[merger->stacks.at[stack].frame];
      mp_write_llvm_frame (scratch, merger->functions.at[frame->function].guid,
                           frame->line_offset, frame->column);
    }
  return mp_blake3 (scratch->at, scratch->length);
}

/* Fill TRAINING with the records of WRITER's merger, in the file's order and
   numbering.  */

static void
sort_contexts (const struct writer *writer, struct mp_training *training)
{
  struct mp_merger *merger = writer->merger;
  mp_buffer scratch = { 0 };
  for (size_t i = 0; i < merger->contexts.length; i++)
    merger->contexts.at[i].id
        = context_id (merger, merger->contexts.at[i].stack, &scratch);
  MP_RELEASE (scratch);

  *training = (struct mp_training){
    .totals = &merger->totals,
    .budget = merger->budget,
    .functions = XNEWVEC (uint32_t, merger->frames.length),
    .stacks = XNEWVEC (struct mp_stack, merger->stacks.length),
    .contexts = XNEWVEC (struct mp_context, merger->contexts.length),
    .function_count = merger->functions.length,
    .frame_count = merger->frames.length,
    .stack_count = merger->stacks.length
  };
  for (size_t i = 0; i < merger->frames.length; i++)
    training->functions[writer->frame_ranks[i]]
        = writer->function_ranks[merger->frames.at[i].function];
  uint32_t *ranks = mp_rank_stacks (merger, writer->frame_ranks);
  uint32_t *order = invert (ranks, merger->stacks.length);
  for (size_t i = 0; i < merger->stacks.length; i++)
    {
      const struct mp_merged_stack *stack = &merger->stacks.at[order[i]];
      training->stacks[i]
          = (struct mp_stack){ writer->frame_ranks[stack->frame],
                               stack->caller == MP_NONE ? MP_NONE
                                                        : ranks[stack->caller],
                               stack->inlined };
      if (stack->context == MP_NONE)
        continue;
      struct mp_context context = merger->contexts.at[stack->context];
      context.stack = i;
      writer->context_ranks[stack->context] = training->context_count;
      training->contexts[training->context_count++] = context;
    }
  free (order);
  free (ranks);
}

/* Fill WRITER's tables of stacks and contexts from TRAINING.  */

static void
write_contexts (struct writer *writer, const struct mp_training *training)
{
  mp_buffer *stacks = &writer->tables[MP_STACKS];
  mp_buffer *contexts = &writer->tables[MP_CONTEXTS];
  for (size_t i = 0; i < training->stack_count; i++)
    {
      const struct mp_stack *stack = &training->stacks[i];
      mp_write_u32 (stacks,
                    stack->frame | (stack->inlined ? MP_STACK_INLINED : 0));
      mp_write_u32 (stacks, stack->caller);
    }
  for (size_t i = 0; i < training->context_count; i++)
    {
      const struct mp_context *context = &training->contexts[i];
      mp_write_u32 (contexts, context->stack);
      mp_write_u32 (contexts, context->flags
                                  | context->reason << MP_CONTEXT_REASON_SHIFT
                                  | context->heap << MP_CONTEXT_HEAP_SHIFT);
      mp_write_u64 (contexts, context->id);
      mp_write_u64 (contexts, context->budget_needed);
      for (int counter = 0; counter < MP_COUNTERS; counter++)
        mp_write_u64 (contexts, context->counters[counter]);
    }
}

/* Return a hash of the MARKS, which are frames in the numbering of WRITER's
   file.  It does not depend on the other frames of the profile.  */

static uint64_t
hash_marks (const struct writer *writer, const mp_indices *marks)
{
  const struct mp_merger *merger = writer->merger;
  uint32_t *order = invert (writer->frame_ranks, merger->frames.length);
  uint64_t hash = mp_mix (0, marks->length);
  for (size_t i = 0; i < marks->length; i++)
    {
      const struct mp_merged_frame *frame
          = &merger->frames.at[order[marks->at[i]]];
      const struct mp_merged_function *merged
          = &merger->functions.at[frame->function];
      struct mp_function function = { .guid = merged->guid,
                                      .file = string_at (writer, merged->file),
                                      .flags = merged->flags };
      hash = mp_mix (mp_mix (hash, mp_function_key (&function)),
                     mp_pair (frame->line_offset, frame->column));
    }
  free (order);
  return hash;
}

/* Learn the groups rule from TRAINING.  Fill WRITER's tables for it, and its
   part of the totals.  */

static void
write_rule (struct writer *writer, struct mp_training *training)
{
  struct mp_totals *totals = &writer->merger->totals;
  struct mp_groups groups = { 0 };
  totals->has_rule = !totals->llvm_runs;
  if (totals->has_rule)
    mp_learn_groups (training, &groups);
  totals->charged_accesses = groups.charged_accesses;
  totals->placed_bytes = groups.placed_bytes;
  totals->has_regions = groups.has_regions;
  totals->rule_id = totals->has_rule ? hash_marks (writer, &groups.marks) : 0;
  for (size_t i = 0; i < groups.marks.length; i++)
    mp_write_u32 (&writer->tables[MP_MARKS], groups.marks.at[i]);
  for (size_t i = 0; i < groups.rules.length; i++)
    {
      mp_write_u32 (&writer->tables[MP_RULES], groups.rules.at[i].frame);
      mp_write_u32 (&writer->tables[MP_RULES],
                    groups.rules.at[i].root
                        | (groups.rules.at[i].filled ? MP_RULE_FILLED : 0));
    }
  for (size_t i = 0; i < groups.nodes.length; i++)
    {
      const struct mp_rule_node *node = &groups.nodes.at[i];
      mp_buffer *table = &writer->tables[MP_RULE_NODES];
      mp_write_u32 (table, node->mark);
      mp_write_u32 (table, node->absent);
      mp_write_u32 (table, node->present);
      mp_write_u32 (table, node->heap);
      mp_write_u64 (table, node->bytes);
    }
  mp_groups_release (&groups);
}

/* Order the loads LEFT and RIGHT as the file does.  */

static int
compare_loads (const void *left, const void *right)
{
  const struct mp_load *a = left;
  const struct mp_load *b = right;
  int order = MP_COMPARE (mp_pair (a->name.frames[0], a->name.field),
                          mp_pair (b->name.frames[0], b->name.field));
  for (int i = 1; !order && i < MP_LOAD_DEPTH; i++)
    order = MP_COMPARE (a->name.frames[i], b->name.frames[i]);
  return order
             ? order
             : memcmp (a, b,
                       offsetof (struct mp_load, pattern) + sizeof a->pattern);
}

/* Fill WRITER's table of loads.  */

static void
write_loads (struct writer *writer)
{
  mp_buffer *table = &writer->tables[MP_LOADS];
  MP_VEC (struct mp_load) loads = { 0 };
  for (size_t i = 0; i < writer->merger->loads.length; i++)
    {
      MP_PUSH (loads, writer->merger->loads.at[i]);
      mp_renumber_load (&loads.at[i], writer->frame_ranks);
    }
  MP_SORT (loads, compare_loads);
  if (loads.length)
    mp_write_tagged_header (table, mp_table_kind (MP_LOADS).tag,
                            mp_record_size (MP_LOADS, MP_INDEXED_VERSION),
                            loads.length);
  for (const struct mp_load *load = loads.at; load < loads.at + loads.length;
       load++)
    {
      const uint32_t words[] = { load->name.field,
                                 load->bounded,
                                 load->source,
                                 load->pattern.block_bytes,
                                 load->pattern.step,
                                 load->pattern.pointer_offset,
                                 load->pattern.pointee_offset };
      for (int i = 0; i < MP_LOAD_DEPTH; i++)
        mp_write_u32 (table, load->name.frames[i]);
      for (size_t i = 0; i < ARRAY_SIZE (words); i++)
        mp_write_u32 (table, words[i]);
      for (int i = 0; i < MP_LOAD_COUNTERS; i++)
        mp_write_u64 (table, load->counters[i]);
    }
  MP_RELEASE (loads);
}

/* Return the entry INDEX of WRITER's current table, with the file's index of
   its context.  */

static struct mp_merged_entry
entry_at (const struct writer *writer, uint32_t index)
{
  struct mp_merged_entry entry
      = writer->merger->entries[writer->table].at[index];
  if (mp_table_kind (writer->table).has_context)
    entry.keys[1] = writer->context_ranks[entry.keys[1]];
  return entry;
}

static int
compare_entries (const void *left, const void *right, void *data)
{
  const struct writer *writer = data;
  struct mp_merged_entry a = entry_at (writer, *(const uint32_t *) left);
  struct mp_merged_entry b = entry_at (writer, *(const uint32_t *) right);
  if (a.keys[0] == b.keys[0])
    return MP_COMPARE (a.keys[1], b.keys[1]);
  return mp_table_kind (writer->table).has_string
             ? strcmp (string_at (writer, a.keys[0]),
                       string_at (writer, b.keys[0]))
             : MP_COMPARE (a.keys[0], b.keys[0]);
}

static void
write_entry (struct writer *writer, uint32_t index)
{
  struct mp_merged_entry entry = entry_at (writer, index);
  mp_buffer *table = &writer->tables[writer->table];
  if (mp_table_kind (writer->table).has_string)
    write_string (writer, writer->table, entry.keys[0]);
  else
    mp_write_u32 (table, entry.keys[0]);
  mp_write_u32 (table, entry.keys[1]);
  mp_write_u64 (table, entry.values[0]);
  mp_write_u64 (table, entry.values[1]);
}

/* Fill WRITER's tables of entries.  */

static void
write_entries (struct writer *writer)
{
  for (int table = MP_FIRST_ENTRY_TABLE; table < MP_TABLES; table++)
    {
      size_t count = writer->merger->entries[table].length;
      writer->table = table;
      if (count)
        mp_write_tagged_header (
            &writer->tables[table], mp_table_kind (table).tag,
            mp_record_size (table, MP_INDEXED_VERSION), count);
      free (write_sorted (writer, count, compare_entries, write_entry));
    }
}

/* Overwrite the word at OFFSET of IMAGE with VALUE.  */

static void
patch (mp_buffer *image, size_t offset, uint64_t value)
{
  value = htole64 (value);
  memcpy (image->at + offset, &value, sizeof value);
}

/* Move the header and the tables of WRITER into IMAGE.  */

static void
assemble (struct writer *writer, mp_buffer *image)
{
  const struct mp_totals *totals = &writer->merger->totals;
  mp_write_bytes (image, MP_INDEXED_MAGIC, MP_MAGIC_BYTES);
  mp_write_u32 (image, MP_INDEXED_VERSION);
  while (image->length < MP_DIGESTED_OFFSET)
    mp_write_u32 (image, 0);
  mp_write_u64 (image, totals->runs);
  mp_write_u64 (image, totals->run_ms);
  mp_write_u64 (image, totals->llvm_runs);
  mp_write_u64 (image, totals->charged_accesses);
  for (int table = 0; table < MP_UNTAGGED_TABLES; table++)
    {
      size_t record_size = mp_record_size (table, MP_INDEXED_VERSION);
      assert (writer->tables[table].length % record_size == 0);
      mp_write_u32 (image, writer->tables[table].length / record_size);
    }
  mp_write_u32 (image, (totals->has_rule ? MP_HAS_RULE : 0)
                           | (totals->has_regions ? MP_HAS_REGIONS : 0));
  mp_write_u64 (image, totals->placed_bytes);
  mp_write_u64 (image, totals->rule_id);
  mp_write_u64 (image, totals->steady_runs);
  mp_write_u64 (image, totals->forked_runs);
  mp_write_u64 (image, totals->parent_work);
  mp_write_u64 (image, totals->child_work);
  mp_write_u64 (image, totals->peak_live_bytes);
  mp_write_u64 (image, totals->steady_live_bytes);
  mp_write_u64 (image, totals->process_bytes);
  mp_write_u64 (image, totals->weight);
  mp_write_u64 (image, totals->forking_runs);
  mp_write_u64 (image, totals->workers);
  mp_write_u64 (image, totals->timeline_bytes);
  mp_write_u64 (image, totals->timeline_id);
  for (int table = 0; table < MP_TABLES; table++)
    {
      mp_write_bytes (image, writer->tables[table].at,
                      writer->tables[table].length);
      MP_RELEASE (writer->tables[table]);
    }
  patch (image, MP_FILE_SIZE_OFFSET, image->length);
  patch (image, MP_DIGEST_OFFSET,
         mp_hash_bytes (image->at + MP_DIGESTED_OFFSET,
                        image->length - MP_DIGESTED_OFFSET));
}

void
mp_merger_write (struct mp_merger *merger, mp_buffer *image)
{
  assert (!image->length);
  struct writer writer
      = { .merger = merger,
          .context_ranks = XNEWVEC (uint32_t, merger->contexts.length) };
  merger->totals.steady_live_bytes = 0;
  for (size_t i = 0; i < merger->contexts.length; i++)
    merger->totals.steady_live_bytes = mp_saturating_add (
        merger->totals.steady_live_bytes,
        mp_steady_bytes (&merger->totals, &merger->contexts.at[i]));
  free (write_sorted (&writer, merger->programs.length, compare_programs,
                      write_program));
  free (
      write_sorted (&writer, merger->units.length, compare_units, write_unit));
  writer.function_ranks = write_sorted (&writer, merger->functions.length,
                                        compare_functions, write_function);
  writer.frame_ranks = write_sorted (&writer, merger->frames.length,
                                     compare_frames, write_frame);
  write_arcs (&writer);
  write_loads (&writer);
  struct mp_training training;
  sort_contexts (&writer, &training);
  write_rule (&writer, &training);
  write_contexts (&writer, &training);
  write_entries (&writer);
  free (training.functions);
  free (training.stacks);
  free (training.contexts);
  mp_write_bytes (&writer.tables[MP_STRINGS], writer.strings.bytes.at,
                  writer.strings.bytes.length);
  assemble (&writer, image);
  mp_string_pool_release (&writer.strings);
  free (writer.function_ranks);
  free (writer.frame_ranks);
  free (writer.context_ranks);
}
