/* SPDX-License-Identifier: GPL-3.0-or-later */
/* match-merged-calls.c -- match the frames that stand for several calls.

   Clang merges like calls, and gives the result no column, and no line unless
   they share one.  Such a frame goes to all the calls that it may stand
   for.  */
#include "profile/merge/lcs.h"
#include "plugin/correlate/llvm/match-merged-calls.h"

bool
mp_may_stand_for (const struct mp_match_problem *problem,
                  const struct mp_problem_frame *frame, uint32_t index,
                  enum mp_callee_score grade)
{
  const struct mp_body_call *call = &problem->function->calls.at[index];
  uint32_t line = frame->location.line;
  return frame->merged
         && (!line || line == call->caret.line || line == call->location.line)
         && mp_callee_score (problem, frame, index) == grade;
}

/* Return whether FRAME of PROBLEM enters a function that no call names.  */

static bool
has_unnamed_callee (const struct mp_match_problem *problem,
                    const struct mp_problem_frame *frame)
{
  size_t named = 0;
  for (uint32_t i = 0; i < frame->arcs.count; i++)
    {
      uint32_t callee
          = mp_profile_arc (problem->map->profile, frame->arcs.first + i)
                .callee;
      size_t call = 0;
      while (call < problem->callees.length
             && problem->callees.at[call] != callee)
        call++;
      named += call < problem->callees.length;
    }
  return named < frame->arcs.count;
}

/* Set *CALLS to those that the merged FRAME of PROBLEM may stand for.  */

static void
find_merged_calls (const struct mp_match_problem *problem,
                   const struct mp_problem_frame *frame, mp_indices *calls)
{
  const struct mp_source_function *function = problem->function;
  bool indirect = has_unnamed_callee (problem, frame);
  for (uint32_t i = 0; i < function->calls.length; i++)
    if (mp_may_stand_for (problem, frame, i, MP_SAME_CALLEE)
        || (indirect && !function->calls.at[i].callee
            && mp_may_stand_for (problem, frame, i, MP_PLAUSIBLE)))
      MP_PUSH (*calls, i);
  if (calls->length >= 2 || !frame->leaf)
    return;
  /* Then it may be calls of one library function, which allocates.  */
  for (uint32_t i = 0; i < function->calls.length; i++)
    {
      const char *callee = function->calls.at[i].callee;
      size_t alike = 0;
      for (uint32_t j = 0; callee && j < function->calls.length; j++)
        alike += function->calls.at[j].callee
                 && !strcmp (function->calls.at[j].callee, callee);
      if (alike >= 2 && mp_may_stand_for (problem, frame, i, MP_PLAUSIBLE))
        MP_PUSH (*calls, i);
    }
}

void
mp_match_merged_frame (const struct mp_match_problem *problem,
                       struct mp_source_function *function, uint32_t index,
                       uint32_t *matches)
{
  struct mp_map owners = { 0 };
  mp_indices calls = { 0 };
  mp_indices conflicts = { 0 };
  for (uint32_t i = 0; i < problem->frames.length; i++)
    mp_map_intern (&owners, matches[i], i);
  find_merged_calls (problem, &problem->frames.at[index], &calls);
  for (size_t i = 0; i < calls.length; i++)
    {
      struct mp_body_call *call = &function->calls.at[calls.at[i]];
      uint32_t owner = mp_map_find (&owners, call->duplicate_of);
      if (owner != MP_NONE)
        MP_PUSH (conflicts, owner);
      else if (matches[index] == MP_NONE)
        call->duplicate_of = matches[index] = calls.at[i];
      else
        call->duplicate_of = matches[index];
    }
  /* Two frames without a line, for the same calls, are one.  */
  bool is_alias = calls.length >= 2 && conflicts.length == calls.length
                  && !problem->frames.at[index].location.line;
  for (size_t i = 0; is_alias && i < conflicts.length; i++)
    is_alias = conflicts.at[i] == conflicts.at[0]
               && problem->frames.at[conflicts.at[i]].merged
               && !problem->frames.at[conflicts.at[i]].location.line;
  if (is_alias)
    matches[index] = matches[conflicts.at[0]];
  /* It takes two calls to merge.  If one of them also has a frame of its own,
     in another copy of the function, neither frame has all its contexts.  */
  for (size_t i = 0; !is_alias && calls.length - conflicts.length < 2
                     && i < conflicts.length;
       i++)
    matches[index] = matches[conflicts.at[i]] = MP_AMBIGUOUS_MATCH;
  MP_RELEASE (calls);
  MP_RELEASE (conflicts);
  mp_map_release (&owners);
}
