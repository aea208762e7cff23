/* SPDX-License-Identifier: GPL-3.0-or-later */
/* location-score.c -- judge whether clang's position for a call is GCC's.  */
#include "plugin/correlate/llvm/location-score.h"

/* Return how well a frame AT a position suits CALL, a new-expression's.  GCC
   puts it at the end of the type, or at a call that the expression is an
   argument of.  */

static enum mp_closeness
closeness_to_new (struct mp_matcher *matcher, struct mp_position at,
                  const struct mp_body_call *call)
{
  enum mp_token token = mp_token_at (&matcher->texts, call->file, at);
  if (token == MP_TOKEN_OTHER
      || mp_position_rank (at) > mp_position_rank (call->finish))
    return MP_ELSEWHERE;
  if (token == MP_TOKEN_NEW)
    return at.line + MP_LONGEST_NEW >= call->caret.line ? MP_AT_CALL
                                                        : MP_ELSEWHERE;
  return at.line >= call->caret.line ? MP_WITHIN_CALL : MP_ELSEWHERE;
}

/* GCC puts a call at its
   parenthesis, or at that of a call which it is an argument of.  Clang puts it
   at the start of the name.  */

enum mp_closeness
mp_closeness_at (struct mp_matcher *matcher, struct mp_position at,
                 const struct mp_body_call *call)
{
  if (!at.column)
    return !at.line || at.line == call->caret.line ? MP_BEFORE_CALL
                                                   : MP_ELSEWHERE;
  if (mp_position_rank (at) == mp_position_rank (call->caret))
    return MP_AT_CALL;
  if (call->from_new)
    {
      enum mp_closeness closeness = closeness_to_new (matcher, at, call);
      if (closeness)
        return closeness;
    }
  if (call->nested && mp_position_rank (at) > mp_position_rank (call->caret)
      && mp_position_rank (at) <= mp_position_rank (call->finish))
    return MP_WITHIN_CALL;
  /* The name may be a lambda, many lines long.  */
  if (mp_position_rank (at) == mp_position_rank (call->start) && !call->nested)
    return MP_AT_CALL;
  if (at.line != call->caret.line)
    return MP_ELSEWHERE;
  if (mp_position_rank (at) > mp_position_rank (call->caret)
      || mp_position_rank (at) < mp_position_rank (call->start))
    return MP_SAME_LINE;
  return call->nested ? MP_BEFORE_CALL : MP_WITHIN_CALL;
}

struct mp_position
mp_position_of (struct mp_matcher *matcher,
                const struct mp_source_function *function, uint32_t frame)
{
  struct mp_frame record = mp_profile_frame (matcher->profile, frame);
  return (struct mp_position){ function->line + record.line_offset,
                               record.column };
}
