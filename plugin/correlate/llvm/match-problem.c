/* SPDX-License-Identifier: GPL-3.0-or-later */
/* match-problem.c -- gather the frames and the calls that are to be
   matched.  */
#include "plugin/correlate/llvm/match-problem.h"
#include "plugin/correlate/function-lookup.h"
#include "profile/indexed/lookup.h"

enum mp_callee_score
mp_callee_score (const struct mp_match_problem *problem,
                 const struct mp_problem_frame *frame, uint32_t index)
{
  const struct mp_body_call *call = &problem->function->calls.at[index];
  uint32_t callee = problem->callees.at[index];
  for (uint32_t i = 0; callee != MP_NONE && i < frame->arcs.count; i++)
    if (mp_profile_arc (problem->map->profile, frame->arcs.first + i).callee
        == callee)
      return MP_SAME_CALLEE;
  if (call->allocator)
    return frame->leaf ? MP_SAME_CALLEE : MP_UNRELATED;
  bool unseen = callee == MP_NONE && (!call->target || call->target->library);
  return !call->callee || unseen ? MP_PLAUSIBLE : MP_DOUBTFUL;
}

/* Order the calls whose indices are at LEFT and RIGHT, in the function DATA,
   as clang's columns would.  */

static int
compare_calls (const void *left, const void *right, void *data)
{
  const struct mp_source_function *function = data;
  const struct mp_body_call *a = &function->calls.at[*(const uint32_t *) left];
  const struct mp_body_call *b
      = &function->calls.at[*(const uint32_t *) right];
  if (mp_line_column_key (a->caret) != mp_line_column_key (b->caret))
    return MP_COMPARE (mp_line_column_key (a->caret),
                       mp_line_column_key (b->caret));
  /* An argument runs before its call, and stands after it.  */
  return a->from_new != b->from_new && a->constructor != b->constructor
             ? MP_COMPARE (a, b)
             : MP_COMPARE (b, a);
}

/* Return whether LINE, of MAP's merged FRAME in FUNCTION, is not the call's.
   A call without a line that follows a prologue directly is given the line of
   that, even if it was inlined there from another function.  */

static bool
has_prologue_line (struct mp_frame_map *map,
                   const struct mp_source_function *function, uint32_t frame,
                   uint32_t line)
{
  bool before_calls = true;
  for (const struct mp_body_call *call = function->calls.at;
       call < function->calls.at + function->calls.length; call++)
    {
      if (line == call->caret.line || line == call->location.line)
        return false;
      before_calls &= line < call->location.line;
    }
  return before_calls || map->hooks->may_be_elided (map, frame);
}

void
mp_match_problem_init (struct mp_match_problem *problem,
                       struct mp_frame_map *map,
                       const struct mp_source_function *function,
                       uint32_t profiled)
{
  struct mp_profile *profile = map->profile;
  *problem = (struct mp_match_problem){ .map = map, .function = function };
  struct mp_span frames = mp_find_frames (profile, profiled);
  for (uint32_t i = frames.first; i < frames.first + frames.count; i++)
    {
      struct mp_line_column location = mp_frame_line_column (map, function, i);
      if (!location.column
          && has_prologue_line (map, function, i, location.line))
        location.line = 0;
      MP_PUSH (problem->frames,
               (struct mp_problem_frame){
                   i, location, mp_find_arcs (profile, i),
                   mp_find_contexts (profile, &i, 1).count > 0,
                   !location.column });
    }
  for (uint32_t i = 0; i < function->calls.length; i++)
    {
      MP_PUSH (problem->callees,
               mp_profiled_callee (map, &function->calls.at[i]));
      if (function->calls.at[i].duplicate_of == i)
        MP_PUSH (problem->calls, i);
    }
  if (problem->calls.length)
    qsort_r (problem->calls.at, problem->calls.length,
             sizeof *problem->calls.at, compare_calls, (void *) function);
}

void
mp_match_problem_release (struct mp_match_problem *problem)
{
  MP_RELEASE (problem->frames);
  MP_RELEASE (problem->callees);
  MP_RELEASE (problem->calls);
}

bool
mp_may_share_name (const struct mp_source_function *function)
{
  const char *name = function->name;
  return function->local && !strchr (name, '.')
         && (strncmp (name, "_ZZ", 3) != 0 || name[3] == 'L');
}
