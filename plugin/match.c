/* match.c -- match the calls of a unit against a profile.
   Calls are matched once, after early inlining, by their inline stacks.  Each
   copy of an allocation thus gets just the contexts that agree with it, in
   whatever order things were inlined, and the out-of-line original keeps all
   of its own.  */
#include "plugin/match.h"
#include "plugin/match-info.h"
#include "plugin/trim.h"
#include "profile/hash.h"
#include "profile/lookup.h"
#include <inttypes.h>

void
mp_match_begin (struct mp_matcher *matcher, const char *path)
{
  matcher->name_known = mp_find_units (matcher->profile, path).count;
}

/* A checkout or a build folder may have moved, so a unit of the same base name
   is this one also if they have a function in common.  */

bool
mp_match_unit (struct mp_matcher *matcher, const char *path,
               const uint64_t *samples)
{
  struct mp_span units = mp_find_units (matcher->profile, path);
  for (uint32_t i = 0; i < units.count; i++)
    {
      struct mp_unit unit
          = mp_profile_unit (matcher->profile, units.first + i);
      if (!strcmp (unit.path, path) || (!unit.samples[0] && !samples[0]))
        return true;
      for (int ours = 0; ours < MP_UNIT_SAMPLES && samples[ours]; ours++)
        for (int theirs = 0; theirs < MP_UNIT_SAMPLES; theirs++)
          if (samples[ours] == unit.samples[theirs])
            return true;
    }
  return false;
}

uint32_t
mp_match_function (struct mp_matcher *matcher,
                   const struct mp_source_function *function)
{
  uint64_t guid = mp_guid (function->name);
  if (mp_setting (matcher->options, MP_OPT_PRINT_GUIDS))
    fprintf (stderr, "MemProf: Function GUID %" PRIu64 " is %s\n", guid,
             function->name);

  struct mp_span namesakes = mp_find_functions (matcher->profile, guid);
  for (uint32_t i = namesakes.first; i < namesakes.first + namesakes.count;
       i++)
    {
      struct mp_function candidate = mp_profile_function (matcher->profile, i);
      bool local = candidate.flags & MP_FUNCTION_LOCAL;
      if (local == function->local
          && (!local
              || !strcmp (lbasename (candidate.file),
                          lbasename (function->file))))
        return i;
    }
  /* The only one of its name will do if the file was renamed.  */
  return namesakes.count == 1 && !matcher->name_known ? namesakes.first
                                                      : MP_NONE;
}

void
mp_match_body (struct mp_matcher *matcher,
               const struct mp_source_function *function,
               const struct mp_position *calls, size_t count)
{
  MP_PUSH (matcher->defined, function->profiled);
  for (size_t i = 0; i < count; i++)
    mp_map_intern (&matcher->present_frames,
                   mp_find_frame (matcher->profile, function->profiled,
                                  (int32_t) (calls[i].line - function->line),
                                  calls[i].column),
                   0);
}

/* Return how many inner frames of STACK to leave out, so that all the others
   are in profiled functions.  If the profiling build saw nothing of a
   function, it charged what that allocates to the call into it.  */

static size_t
unprofiled_frames (const struct mp_inline_stack *stack)
{
  size_t count = stack->frames.length;
  while (count && stack->frames.at[count - 1].function->profiled != MP_NONE)
    count--;
  return count;
}

/* Take the profiled part of STACK into MATCHER's hand.  Return whether the
   profile knows each of those frames.  */

static bool
take_stack (struct mp_matcher *matcher, const struct mp_inline_stack *stack)
{
  matcher->frames.length = 0;
  for (size_t i = unprofiled_frames (stack); i < stack->frames.length; i++)
    {
      const struct mp_source_frame *source = &stack->frames.at[i];
      uint32_t frame
          = mp_find_frame (matcher->profile, source->function->profiled,
                           mp_line_offset (source), source->column);
      if (frame == MP_NONE)
        return false;
      MP_PUSH (matcher->frames, frame);
    }
  return true;
}

/* Return the contexts that start with the frames in MATCHER's hand.  */

static struct mp_span
contexts_in_hand (struct mp_matcher *matcher)
{
  if (!matcher->frames.length)
    return (struct mp_span){ 0, 0 };
  return mp_find_contexts (matcher->profile, matcher->frames.at,
                           matcher->frames.length);
}

/* Return whether the context at INDEX of MATCHER's profile is cold, and set
 *CONTEXT to it.  */

static bool
is_cold (struct mp_matcher *matcher, uint32_t index,
         struct mp_context *context)
{
  *context = mp_profile_context (matcher->profile, index);
  return mp_classify (matcher->options->values,
                      mp_profile_totals (matcher->profile), context)
         == MP_COLD;
}

/* Give up on the cold ones among CONTEXTS of MATCHER for REASON, and say so
   once for each.  Return MP_NONE, for the site that they do not get.  */

static uint32_t
give_up (struct mp_matcher *matcher, struct mp_span contexts,
         enum mp_reason reason)
{
  struct mp_profile *profile = matcher->profile;
  for (uint32_t i = contexts.first;
       matcher->sink && i < contexts.first + contexts.count; i++)
    {
      struct mp_context context;
      uint32_t fresh = matcher->reported.count;
      if (!is_cold (matcher, i, &context)
          || mp_map_intern (&matcher->reported, i, fresh) != fresh)
        continue;
      struct mp_frame leaf = mp_profile_frame (
          profile, mp_profile_stack (profile, context.stack).frame);
      mp_remark_missed (
          matcher->sink,
          (struct mp_location){ leaf.file, leaf.line, leaf.column },
          context.id, context.counters[MP_BYTES], reason,
          mp_profile_function (profile, leaf.function).name);
    }
  return MP_NONE;
}

/* Return the site of KIND for the frames in MATCHER's hand, which allocates
   for CONTEXTS.  */

static uint32_t
intern_site (struct mp_matcher *matcher, enum mp_site_kind kind,
             struct mp_span contexts)
{
  struct mp_summary *summary = matcher->summary;
  uint64_t key = mp_mix (kind, matcher->frames.length);
  for (size_t i = 0; i < matcher->frames.length; i++)
    key = mp_mix (key, matcher->frames.at[i]);
  uint32_t fresh = summary->sites.length;
  uint32_t index = mp_map_intern (&summary->known_sites, key, fresh);
  if (index != fresh)
    return index;

  struct mp_site site
      = { .kind = kind,
          .frames = { summary->frames.length, matcher->frames.length } };
  for (size_t i = 0; i < matcher->frames.length; i++)
    MP_PUSH (summary->frames,
             mp_place_of_frame (matcher, matcher->frames.at[i]));
  if (kind == MP_SITE_CALL)
    mp_note_callsite (matcher);
  else
    {
      mp_note_allocation (matcher, contexts);
      mp_trim (matcher, &site, contexts);
    }
  MP_PUSH (summary->sites, site);
  return index;
}

/* Return the site for CALL, which is in MATCHER's hand and calls an allocation
   function for CONTEXTS.  */

static uint32_t
match_allocation (struct mp_matcher *matcher,
                  const struct mp_source_call *call, struct mp_span contexts)
{
  const struct mp_options *options = matcher->options;
  bool is_new = call->allocator->family == MP_OPERATOR_NEW;
  if (!call->allocator->hinted_name
      && !mp_setting (options, MP_OPT_REPLACE_HINTS))
    {
      if (mp_setting (options, MP_OPT_MATCH_HINTED))
        mp_note_allocation (matcher, contexts);
      return give_up (matcher, contexts, MP_HINTED_BY_HAND);
    }
  if (is_new && !call->from_new && !mp_setting (options, MP_OPT_DIRECT_NEW))
    return give_up (matcher, contexts, MP_DIRECT_NEW);
  if (!is_new && mp_setting (options, MP_OPT_ALLOCATOR) == MP_TCMALLOC)
    return give_up (matcher, contexts, MP_NO_HINTED_MALLOC);
  return intern_site (matcher, MP_SITE_ALLOCATION, contexts);
}

uint32_t
mp_match_call (struct mp_matcher *matcher, const struct mp_source_call *call)
{
  if (!take_stack (matcher, call->stack))
    return MP_NONE;
  struct mp_span contexts = contexts_in_hand (matcher);
  if (call->allocator && contexts.count)
    return match_allocation (matcher, call, contexts);
  if (call->stack->in_library || unprofiled_frames (call->stack)
      || (matcher->frames.length
          && !mp_find_stacks (matcher->profile, matcher->frames.at,
                              matcher->frames.length)
                  .count))
    return MP_NONE;
  return intern_site (matcher, MP_SITE_CALL, (struct mp_span){ 0, 0 });
}

/* Return whether the profile's FRAME is where a cold context of MATCHER
   allocates, so that a scope may be open around its call.  */

static bool
opens_cold_scope (struct mp_matcher *matcher, uint32_t frame)
{
  uint32_t known = mp_map_find (&matcher->cold_leaves, frame);
  if (known != MP_NONE)
    return known;
  struct mp_span contexts = mp_find_contexts (matcher->profile, &frame, 1);
  struct mp_context context;
  bool cold = false;
  for (uint32_t i = 0; i < contexts.count && !cold; i++)
    cold = is_cold (matcher, contexts.first + i, &context);
  return mp_map_intern (&matcher->cold_leaves, frame, cold);
}

/* Return whether CONTEXT of MATCHER may allocate inside a cold scope.  */

static bool
may_inherit (struct mp_matcher *matcher, const struct mp_context *context)
{
  mp_indices frames = { 0 };
  mp_profile_frames (matcher->profile, context->stack, &frames);
  bool nested = context->flags & MP_CONTEXT_PARTIAL;
  for (size_t i = 1; i < frames.length && !nested; i++)
    nested = opens_cold_scope (matcher, frames.at[i]);
  MP_RELEASE (frames);
  return nested;
}

uint32_t
mp_match_scope (struct mp_matcher *matcher, const struct mp_source_call *call)
{
  if (call->allocator || !take_stack (matcher, call->stack))
    return MP_NONE;
  struct mp_span contexts = contexts_in_hand (matcher);
  if (mp_setting (matcher->options, MP_OPT_ALLOCATOR) != MP_BUNDLED)
    return give_up (matcher, contexts, MP_NO_SCOPES);
  if (!call->wrappable)
    return give_up (matcher, contexts, MP_CANNOT_WRAP);

  bool cold = false;
  bool nested = false;
  for (uint32_t i = 0; i < contexts.count && !nested; i++)
    {
      struct mp_context context;
      if (is_cold (matcher, contexts.first + i, &context))
        cold = true;
      else
        nested = may_inherit (matcher, &context);
    }
  if (!cold && !nested)
    return MP_NONE;
  return intern_site (matcher, nested ? MP_SITE_NESTED_SCOPE : MP_SITE_SCOPE,
                      contexts);
}

void
mp_match_finish (struct mp_matcher *matcher, FILE *stream)
{
  for (size_t i = 0; matcher->sink && i < matcher->defined.length; i++)
    {
      struct mp_span frames
          = mp_find_frames (matcher->profile, matcher->defined.at[i]);
      for (uint32_t frame = frames.first; frame < frames.first + frames.count;
           frame++)
        if (mp_map_find (&matcher->present_frames, frame) == MP_NONE)
          give_up (matcher, mp_find_contexts (matcher->profile, &frame, 1),
                   MP_NO_SUCH_CALL);
    }
  mp_print_matches (matcher, stream);
}

void
mp_matcher_release (struct mp_matcher *matcher)
{
  mp_map_release (&matcher->places);
  mp_map_release (&matcher->present_frames);
  mp_map_release (&matcher->reported);
  mp_map_release (&matcher->cold_leaves);
  MP_RELEASE (matcher->defined);
  MP_RELEASE (matcher->frames);
  MP_RELEASE (matcher->matches);
  for (size_t i = 0; i < matcher->callsite_lines.length; i++)
    free (matcher->callsite_lines.at[i]);
  MP_RELEASE (matcher->callsite_lines);
}
