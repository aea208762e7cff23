/* SPDX-License-Identifier: GPL-3.0-or-later */
/* match-by-location.c -- fit frames to calls in a source that is unchanged.

   Clang and GCC agree on most lines but on few columns, so each frame goes to
   the call nearby that suits it best, by callee and by position, and to none
   on a tie.  */
#include "plugin/correlate/lcs.h"
#include "plugin/correlate/llvm/match-problem.h"

struct candidate
{
  uint32_t frame, call;
  enum mp_kinship kinship;
  enum mp_closeness closeness;
  uint64_t distance;
};

/* Order the candidates LEFT and RIGHT, the better first.  */

static int
compare_candidates (const void *left, const void *right)
{
  const struct candidate *a = left;
  const struct candidate *b = right;
  if (a->kinship != b->kinship)
    return MP_COMPARE (b->kinship, a->kinship);
  return a->closeness != b->closeness ? MP_COMPARE (b->closeness, a->closeness)
                                      : MP_COMPARE (a->distance, b->distance);
}

/* Set *CANDIDATE to the pair of FITTER's FRAME and CALL.  Return whether it is
   good enough.  */

static bool
consider (const struct mp_fitter *fitter, uint32_t frame, uint32_t call,
          struct candidate *candidate)
{
  const struct mp_body_call *source = &fitter->function->calls.at[call];
  struct mp_position at = fitter->frames.at[frame].position;
  if (fitter->frames.at[frame].merged || at.line > source->finish.line
      || at.line + MP_LONGEST_NEW < source->start.line)
    return false;
  *candidate = (struct candidate){
    frame, call, mp_kinship (fitter, &fitter->frames.at[frame], call),
    mp_closeness_at (fitter->matcher, at, source),
    mp_position_rank (at) < mp_position_rank (source->caret)
        ? mp_position_rank (source->caret) - mp_position_rank (at)
        : 0
  };
  /* GCC may put an argument anywhere on its line.  And it does no harm to take
     the wrong call of a library for one that calls back.  */
  bool loose = source->callee ? candidate->kinship == MP_PLAUSIBLE
                                    && !fitter->frames.at[frame].leaf
                              : source->nested;
  if (candidate->kinship != MP_SAME_CALLEE)
    return candidate->kinship
           && candidate->closeness >= (loose ? MP_SAME_LINE : MP_WITHIN_CALL);
  return candidate->closeness
         > (mp_may_have_namesakes (fitter->function) && !source->nested
                ? MP_SAME_LINE
                : MP_ELSEWHERE);
}

/* Pair off the COUNT equally good CANDIDATES, as far as their frames have no
   PARTNERS and their calls are not TAKEN.  Rivals get nothing.  */

static void
take_equals (const struct candidate *candidates, size_t count,
             uint32_t *partners, uint32_t *taken)
{
  mp_indices open = { 0 };
  for (size_t i = 0; i < count; i++)
    if (partners[candidates[i].frame] == MP_NONE && !taken[candidates[i].call])
      MP_PUSH (open, i);
  for (size_t i = 0; i < open.length; i++)
    {
      const struct candidate *candidate = &candidates[open.at[i]];
      uint32_t *partner = &partners[candidate->frame];
      *partner = *partner == MP_NONE ? candidate->call : MP_UNDECIDED;
      taken[candidate->call]++;
    }
  for (size_t i = 0; i < open.length; i++)
    if (taken[candidates[open.at[i]].call] > 1)
      partners[candidates[open.at[i]].frame] = MP_UNDECIDED;
  MP_RELEASE (open);
}

void
mp_fit_in_place (const struct mp_fitter *fitter, uint32_t *partners)
{
  MP_VEC (struct candidate) candidates = { 0 };
  for (uint32_t frame = 0; frame < fitter->frames.length; frame++)
    {
      struct candidate candidate;
      partners[frame] = MP_NONE;
      for (size_t i = 0; i < fitter->calls.length; i++)
        if (consider (fitter, frame, fitter->calls.at[i], &candidate))
          MP_PUSH (candidates, candidate);
    }
  MP_SORT (candidates, compare_candidates);

  uint32_t *taken = XCNEWVEC (uint32_t, fitter->function->calls.length);
  for (size_t first = 0, end = 0; first < candidates.length; first = end)
    {
      while (
          end < candidates.length
          && !compare_candidates (&candidates.at[first], &candidates.at[end]))
        end++;
      take_equals (candidates.at + first, end - first, partners, taken);
    }
  free (taken);
  MP_RELEASE (candidates);
}

uint32_t
mp_likeness (struct mp_matcher *matcher,
             const struct mp_source_function *function, uint32_t profiled)
{
  struct mp_fitter fitter;
  mp_fitter_init (&fitter, matcher, function, profiled);
  uint32_t *partners = XNEWVEC (uint32_t, fitter.frames.length);
  mp_fit_in_place (&fitter, partners);
  uint32_t likeness = 0;
  for (size_t i = 0; i < fitter.frames.length; i++)
    {
      struct candidate pair;
      for (uint32_t call = 0; call < function->calls.length; call++)
        if (mp_may_stand_for (&fitter, &fitter.frames.at[i], call,
                              MP_SAME_CALLEE))
          {
            likeness++;
            break;
          }
      if (partners[i] < MP_NAMESAKE
          && consider (&fitter, i, partners[i], &pair)
          && pair.closeness >= MP_WITHIN_CALL)
        likeness += pair.kinship + pair.closeness;
    }
  free (partners);
  mp_fitter_release (&fitter);
  return likeness;
}
