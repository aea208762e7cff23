/* SPDX-License-Identifier: GPL-3.0-or-later */
/* merge.c -- add records to a merger.  */
#include "profile/merge/merge.h"
#include "profile/indexed/lookup.h"
#include "profile/support/hash.h"
#include <assert.h>

void
mp_merger_init (struct mp_merger *merger)
{
  static const char *const names[MP_PSEUDO_FRAMES]
      = { [MP_FRAME_TRUNCATED] = "<cut>",
          [MP_FRAME_UNINSTRUMENTED] = "<foreign code>" };

  *merger = (struct mp_merger){ .weight = 1, .changed_function = MP_NONE };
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
  for (int table = 0; table < MP_TABLES; table++)
    mp_map_release (&merger->known[table]);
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

void
mp_merge_runs (struct mp_merger *merger, const struct mp_totals *totals)
{
  merger->inputs++;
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
  uint32_t offset = mp_string_pool_intern (&merger->strings, name);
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

uint32_t
mp_merge_function (struct mp_merger *merger,
                   const struct mp_function *function)
{
  uint32_t next_index = merger->functions.length;
  uint32_t index = mp_map_intern (&merger->known[MP_FUNCTIONS],
                                  mp_function_key (function), next_index);
  if (index == next_index)
    MP_PUSH (merger->functions,
             (struct mp_merged_function){
                 function->guid,
                 mp_string_pool_intern (&merger->strings, function->name),
                 mp_string_pool_intern (&merger->strings, function->file),
                 mp_string_pool_intern (&merger->strings, function->signature),
                 function->flags & MP_FUNCTION_LOCAL, merger->inputs });
  struct mp_merged_function *merged = &merger->functions.at[index];
  keep_first_in_order (merger, &merged->name, function->name);
  keep_first_in_order (merger, &merged->file, function->file);
  const char *signature
      = mp_string_pool_get (&merger->strings, merged->signature);
  if (*signature && strcmp (signature, function->signature) != 0)
    {
      if (*function->signature && merged->input != merger->inputs
          && merger->changed_function == MP_NONE)
        merger->changed_function = index;
      merged->signature = mp_string_pool_intern (&merger->strings, "");
    }
  return index;
}

uint32_t
mp_merge_frame (struct mp_merger *merger, const struct mp_frame *frame)
{
  assert (frame->function < merger->functions.length);
  uint32_t next_index = merger->frames.length;
  uint64_t key
      = mp_mix (frame->function, mp_pair (frame->line_offset, frame->column));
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

void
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
  for (int i = 0; i < MP_COUNTERS; i++)
    add_weighted (merger, &sum->counters[i], context->counters[i]);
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
  for (uint32_t i = 0; i < mp_profile_count (profile, MP_CONTEXTS); i++)
    {
      struct mp_context context = mp_profile_context (profile, i);
      context.stack = stacks[context.stack];
      mp_merge_context (merger, &context);
    }
  free (stacks);
  free (frames);
  return true;
}
