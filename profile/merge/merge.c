/* SPDX-License-Identifier: GPL-3.0-or-later */
/* merge.c -- add records to a merger.  */
#include "profile/merge/merge.h"
#include "profile/classify/labels.h"
#include "profile/indexed/lookup.h"
#include "profile/merge/versions.h"
#include "profile/support/hash.h"
#include <assert.h>

void
mp_merger_init (struct mp_merger *merger)
{
  static const char *const names[MP_PSEUDO_FRAMES]
      = { [MP_FRAME_TRUNCATED] = "<cut>",
          [MP_FRAME_UNINSTRUMENTED] = "<foreign code>" };

  *merger = (struct mp_merger){ .weight = 1,
                                .budget = MP_DEFAULT_BUDGET,
                                .totals.is_weighted = true,
                                .changed_function = MP_NONE };
  for (uint32_t i = 0; i < MP_PSEUDO_FRAMES; i++)
    {
      /* These small GUIDs keep the pseudo-frames first in the sorted
         tables.  */
      mp_merge_function (merger,
                         &(struct mp_function){ i, names[i], "", 0, "" });
      mp_merge_frame (merger, &(struct mp_frame){ .function = i, .file = "" });
    }
}

void
mp_merger_release (struct mp_merger *merger)
{
  mp_string_pool_release (&merger->strings);
  MP_RELEASE (merger->programs);
  MP_RELEASE (merger->units);
  MP_RELEASE (merger->functions);
  MP_RELEASE (merger->frames);
  MP_RELEASE (merger->stacks);
  MP_RELEASE (merger->contexts);
  MP_RELEASE (merger->loads);
  MP_RELEASE (merger->locations);
  mp_map_release (&merger->moved);
  for (int table = 0; table < MP_TABLES; table++)
    {
      MP_RELEASE (merger->entries[table]);
      mp_map_release (&merger->known[table]);
    }
}

/* Return whether STRING stands for an unknown name: it is empty, or is a GUID
   in hexadecimal.  */

static bool
is_placeholder (const char *string)
{
  return !string[0] || (string[0] == '0' && string[1] == 'x');
}

/* Make *OFFSET, a string of MERGER, refer to STRING if that sorts first.
   Placeholders sort last.  */

static void
keep_first_in_order (struct mp_merger *merger, uint32_t *offset,
                     const char *string)
{
  const char *kept = mp_string_pool_get (&merger->strings, *offset);
  int order = is_placeholder (string) - is_placeholder (kept);
  if ((order ? order : strcmp (string, kept)) < 0)
    *offset = mp_string_pool_intern (&merger->strings, string);
}

/* Add VALUE, times the weight of MERGER's current input, to *SUM.  Saturate on
   overflow.  */

static void
add_weighted (const struct mp_merger *merger, uint64_t *sum, uint64_t value)
{
  *sum = __builtin_mul_overflow (value, merger->weight, &value)
             ? UINT64_MAX
             : mp_saturating_add (*sum, value);
}

/* Let the timeline of MERGER's current input replace the one so far, if its
   peak is higher.  */

static void
choose_timeline (struct mp_merger *merger)
{
  struct mp_totals *kept = &merger->totals;
  const struct mp_totals *input = &merger->input;
  merger->takes_timeline = input->timeline_bytes != kept->timeline_bytes
                               ? input->timeline_bytes > kept->timeline_bytes
                               : input->timeline_id > kept->timeline_id;
  if (!merger->takes_timeline)
    return;
  kept->timeline_bytes = input->timeline_bytes;
  kept->timeline_id = input->timeline_id;
  for (size_t i = 0; i < merger->contexts.length; i++)
    merger->contexts.at[i].counters[MP_PEAK_BYTES] = 0;
  for (int table = MP_INTERVALS; table <= MP_TIMELINE; table++)
    {
      merger->entries[table].length = 0;
      mp_map_release (&merger->known[table]);
    }
}

void
mp_merge_runs (struct mp_merger *merger, const struct mp_totals *totals)
{
  merger->inputs++;
  merger->input = *totals;
  merger->locations.length = 0;
  mp_map_release (&merger->moved);
  choose_timeline (merger);
  if (!totals->is_weighted)
    mp_weigh_runs (&merger->input);
  add_weighted (merger, &merger->totals.weight, merger->input.weight);
  add_weighted (merger, &merger->totals.forking_runs,
                merger->input.forking_runs);
  add_weighted (merger, &merger->totals.workers, totals->workers);
  add_weighted (merger, &merger->totals.runs, totals->runs);
  add_weighted (merger, &merger->totals.run_ms, totals->run_ms);
  add_weighted (merger, &merger->totals.llvm_runs, totals->llvm_runs);
  add_weighted (merger, &merger->totals.steady_runs, totals->steady_runs);
  add_weighted (merger, &merger->totals.forked_runs, totals->forked_runs);
  add_weighted (merger, &merger->totals.parent_work, totals->parent_work);
  add_weighted (merger, &merger->totals.child_work, totals->child_work);
  if (totals->peak_live_bytes > merger->totals.peak_live_bytes)
    merger->totals.peak_live_bytes = totals->peak_live_bytes;
  if (totals->process_bytes > merger->totals.process_bytes)
    merger->totals.process_bytes = totals->process_bytes;
}

void
mp_merge_program (struct mp_merger *merger, const char *name)
{
  uint32_t offset = merger->program
      = mp_string_pool_intern (&merger->strings, name);
  uint32_t next_index = merger->programs.length;
  if (mp_map_intern (&merger->known[MP_PROGRAMS], offset, next_index)
      == next_index)
    MP_PUSH (merger->programs, offset);
}

void
mp_merge_unit (struct mp_merger *merger, const struct mp_unit *unit)
{
  struct mp_merged_unit merged
      = { .path = mp_string_pool_intern (&merger->strings, unit->path) };
  memcpy (merged.fingerprint, unit->fingerprint, sizeof merged.fingerprint);
  uint64_t key
      = mp_mix (mp_hash_bytes (unit->fingerprint, sizeof unit->fingerprint),
                merged.path);
  uint32_t next_index = merger->units.length;
  if (mp_map_intern (&merger->known[MP_UNITS], key, next_index) == next_index)
    MP_PUSH (merger->units, merged);
}

/* Return what identifies the frame of FUNCTION at LINE_OFFSET and COLUMN.  */

static uint64_t
frame_key (uint32_t function, int32_t line_offset, uint32_t column)
{
  return mp_mix (function, mp_pair (line_offset, column));
}

/* Align the calls of SIGNATURE, which the current input of MERGER has for its
   function INDEX, with those that it has so far.  */

static void
align (struct mp_merger *merger, uint32_t index, const char *signature)
{
  struct mp_merged_function *function = &merger->functions.at[index];
  mp_signature_calls calls = { 0 };
  mp_signature_calls merged = { 0 };
  char *both = mp_align_versions (
      mp_string_pool_get (&merger->strings, function->signature), signature,
      &calls, &merged);
  function->signature = mp_string_pool_intern (&merger->strings, both);
  for (size_t i = 0; i < calls.length; i++)
    {
      mp_map_intern (
          &merger->moved,
          frame_key (index, calls.at[i].line_offset, calls.at[i].column),
          merger->locations.length);
      MP_PUSH (merger->locations, merged.at[calls.at[i].match]);
    }
  if (merger->changed_function == MP_NONE
      && function->program == merger->program
      && !(function->flags & MP_FUNCTION_LOADS))
    merger->changed_function = index;
  free (both);
  MP_RELEASE (calls);
  MP_RELEASE (merged);
}

uint32_t
mp_merge_function (struct mp_merger *merger,
                   const struct mp_function *function)
{
  struct mp_string_pool *strings = &merger->strings;
  uint32_t next_index = merger->functions.length;
  uint32_t index = mp_map_intern (&merger->known[MP_FUNCTIONS],
                                  mp_function_key (function), next_index);
  uint32_t file = mp_string_pool_intern (strings, function->file);
  uint32_t signature = mp_string_pool_intern (strings, function->signature);
  if (index == next_index)
    MP_PUSH (merger->functions,
             (struct mp_merged_function){
                 function->guid,
                 mp_string_pool_intern (strings, function->name), file,
                 signature,
                 function->flags & (MP_FUNCTION_LOCAL | MP_FUNCTION_LOADS),
                 merger->program, merger->inputs, signature });
  struct mp_merged_function *merged = &merger->functions.at[index];
  bool is_new = merged->input != merger->inputs;
  /* Two programs may each have a function of their own with one name.  */
  bool is_version
      = is_new && *function->signature
        && (merged->file == file
            || (merged->program == merger->program
                && !strcmp (
                    lbasename (function->file),
                    lbasename (mp_string_pool_get (strings, merged->file)))));
  if (signature != (is_new ? merged->signature : merged->input_signature)
      && *mp_string_pool_get (strings, merged->signature))
    {
      if (is_version)
        align (merger, index, function->signature);
      else
        merged->signature = mp_string_pool_intern (strings, "");
    }
  merged->input = merger->inputs;
  merged->input_signature = signature;
  keep_first_in_order (merger, &merged->name, function->name);
  keep_first_in_order (merger, &merged->file, function->file);
  return index;
}

uint32_t
mp_merge_frame (struct mp_merger *merger, const struct mp_frame *frame)
{
  assert (frame->function < merger->functions.length);
  uint32_t next_index = merger->frames.length;
  struct mp_frame aligned = *frame;
  uint32_t moved = mp_map_find (
      &merger->moved,
      frame_key (frame->function, frame->line_offset, frame->column));
  if (moved != MP_NONE)
    {
      aligned.line_offset = merger->locations.at[moved].line_offset;
      aligned.column = merger->locations.at[moved].column;
      if (aligned.line)
        aligned.line += (uint32_t) aligned.line_offset - frame->line_offset;
      frame = &aligned;
    }
  uint64_t key
      = frame_key (frame->function, frame->line_offset, frame->column);
  uint32_t index = mp_map_intern (&merger->known[MP_FRAMES], key, next_index);
  if (index == next_index)
    MP_PUSH (merger->frames,
             (struct mp_merged_frame){
                 frame->function, frame->line_offset, frame->column,
                 frame->line,
                 mp_string_pool_intern (&merger->strings, frame->file) });
  struct mp_merged_frame *merged = &merger->frames.at[index];
  keep_first_in_order (merger, &merged->file, frame->file);
  /* Keep the lowest line.  Line 0 means unknown, and wraps around to be the
     highest.  */
  if (frame->line - 1 < merged->line - 1)
    merged->line = frame->line;
  return index;
}

uint32_t
mp_merge_stack (struct mp_merger *merger, uint32_t frame, uint32_t caller,
                bool inlined)
{
  assert (frame < merger->frames.length);
  assert (caller == MP_NONE || caller < merger->stacks.length);
  uint32_t depth = caller == MP_NONE ? 1 : merger->stacks.at[caller].depth + 1;
  if (depth > MP_MAX_DEPTH)
    {
      merger->too_deep = true;
      return caller;
    }
  bool partial = caller == MP_NONE ? frame < MP_PSEUDO_FRAMES
                                   : merger->stacks.at[caller].partial;
  uint32_t next_index = merger->stacks.length;
  uint32_t index = mp_map_intern (&merger->known[MP_STACKS],
                                  mp_pair (frame, caller), next_index);
  if (index == next_index)
    MP_PUSH (merger->stacks,
             (struct mp_merged_stack){ frame, caller, MP_NONE, depth, false,
                                       partial });
  merger->stacks.at[index].inlined |= inlined;
  return index;
}

uint32_t
mp_merge_context (struct mp_merger *merger, const struct mp_context *context)
{
  assert (context->stack < merger->stacks.length);
  struct mp_merged_stack *stack = &merger->stacks.at[context->stack];
  if (stack->context == MP_NONE)
    {
      stack->context = merger->contexts.length;
      MP_PUSH (merger->contexts,
               (struct mp_context){
                   .stack = context->stack,
                   .flags = stack->partial ? MP_CONTEXT_PARTIAL : 0 });
    }
  struct mp_context *sum = &merger->contexts.at[stack->context];
  sum->flags |= context->flags & (MP_CONTEXT_IN_CALLEE | MP_CONTEXT_UNSEEN);
  struct mp_context input = *context;
  if (!merger->input.is_weighted)
    mp_set_live_bytes (&merger->input, &input,
                       input.counters[MP_STEADY_BYTES]);
  for (int i = 0; i < MP_COUNTERS; i++)
    if (i != MP_PEAK_BYTES)
      add_weighted (merger, &sum->counters[i], input.counters[i]);
    else if (merger->takes_timeline)
      sum->counters[i]
          = mp_saturating_add (sum->counters[i], input.counters[i]);
  return stack->context;
}

void
mp_merge_entry (struct mp_merger *merger, enum mp_table table,
                struct mp_entry entry)
{
  bool is_timeline = table <= MP_TIMELINE;
  if (is_timeline && !merger->takes_timeline)
    return;
  if (mp_table_kind (table).has_string)
    entry.number = mp_string_pool_intern (&merger->strings, entry.string);
  uint32_t next_index = merger->entries[table].length;
  uint32_t index = mp_map_intern (
      &merger->known[table], mp_pair (entry.number, entry.key), next_index);
  if (index == next_index)
    MP_PUSH (merger->entries[table],
             (struct mp_merged_entry){ { entry.number, entry.key }, { 0 } });
  for (int i = 0; i < 2; i++)
    if (is_timeline)
      merger->entries[table].at[index].values[i] += entry.values[i];
    else
      add_weighted (merger, &merger->entries[table].at[index].values[i],
                    entry.values[i]);
}

void
mp_merge_load (struct mp_merger *merger, const struct mp_load *load)
{
  uint64_t key = mp_hash_bytes (load, offsetof (struct mp_load, pattern)
                                          + sizeof load->pattern);
  uint32_t next_index = merger->loads.length;
  uint32_t index = mp_map_intern (&merger->known[MP_LOADS], key, next_index);
  if (index == next_index)
    MP_PUSH (
        merger->loads,
        (struct mp_load){
            load->name, load->bounded, load->source, load->pattern, { 0 } });
  for (int i = 0; i < MP_LOAD_COUNTERS; i++)
    add_weighted (merger, &merger->loads.at[index].counters[i],
                  load->counters[i]);
}

void
mp_renumber_load (struct mp_load *load, const uint32_t *frames)
{
  for (int i = 0; i <= MP_LOAD_DEPTH; i++)
    {
      uint32_t *frame
          = i < MP_LOAD_DEPTH ? &load->name.frames[i] : &load->source;
      if (*frame != MP_NONE)
        *frame = frames[*frame];
    }
}

/* Add the functions and frames of PROFILE to MERGER.  Return the new index of
   each frame, in an array that the caller frees.  */

static uint32_t *
merge_frames (struct mp_merger *merger, struct mp_profile *profile)
{
  uint32_t *functions
      = XNEWVEC (uint32_t, mp_profile_count (profile, MP_FUNCTIONS));
  uint32_t *frames = XNEWVEC (uint32_t, mp_profile_count (profile, MP_FRAMES));
  for (uint32_t i = 0; i < mp_profile_count (profile, MP_FUNCTIONS); i++)
    {
      struct mp_function function = mp_profile_function (profile, i);
      functions[i] = mp_merge_function (merger, &function);
    }
  for (uint32_t i = 0; i < mp_profile_count (profile, MP_FRAMES); i++)
    {
      struct mp_frame frame = mp_profile_frame (profile, i);
      frame.function = functions[frame.function];
      frames[i] = mp_merge_frame (merger, &frame);
    }
  free (functions);
  return frames;
}

/* A MERGER, and the index there of each of a profile's FRAMES.  */
struct renumbering
{
  struct mp_merger *merger;
  const uint32_t *frames;
};

/* The mp_stack_fold_fn that adds a stack to the merger of DATA, a
   renumbering.  */

static uint32_t
merge_stack (void *data, struct mp_stack top, uint32_t outer)
{
  const struct renumbering *renumbering = data;
  return mp_merge_stack (renumbering->merger, renumbering->frames[top.frame],
                         outer, top.inlined);
}

bool
mp_merge_profile (struct mp_merger *merger, struct mp_profile *profile,
                  struct mp_error *error)
{
  if (!mp_profile_verify (profile, error))
    return false;
  mp_merge_runs (merger, mp_profile_totals (profile));
  for (uint32_t i = 0; i < mp_profile_count (profile, MP_PROGRAMS); i++)
    mp_merge_program (merger, mp_profile_program (profile, i));
  for (uint32_t i = 0; i < mp_profile_count (profile, MP_UNITS); i++)
    {
      struct mp_unit unit = mp_profile_unit (profile, i);
      mp_merge_unit (merger, &unit);
    }

  uint32_t *frames = merge_frames (merger, profile);
  uint32_t *stacks = mp_fold_stacks (profile, merge_stack,
                                     &(struct renumbering){ merger, frames });
  uint32_t *contexts
      = XNEWVEC (uint32_t, mp_profile_count (profile, MP_CONTEXTS));
  for (uint32_t i = 0; i < mp_profile_count (profile, MP_CONTEXTS); i++)
    {
      struct mp_context context = mp_profile_context (profile, i);
      context.stack = stacks[context.stack];
      contexts[i] = mp_merge_context (merger, &context);
    }
  for (int table = MP_FIRST_ENTRY_TABLE; table < MP_TABLES; table++)
    for (uint32_t i = 0; i < mp_profile_count (profile, table); i++)
      {
        struct mp_entry entry = mp_profile_entry (profile, table, i);
        if (mp_table_kind (table).has_context)
          entry.key = contexts[entry.key];
        mp_merge_entry (merger, table, entry);
      }
  free (contexts);
  for (uint32_t i = 0; i < mp_profile_count (profile, MP_LOADS); i++)
    {
      struct mp_load load = mp_profile_load (profile, i);
      mp_renumber_load (&load, frames);
      mp_merge_load (merger, &load);
    }
  free (stacks);
  free (frames);
  return true;
}
