/* fit.c -- fit a function's profiled frames to its calls, where the profile
   has no outline to go by.

   The source is first taken to be unchanged.  Clang and GCC then agree on most
   lines but on few columns, so each frame goes to the call nearby that suits
   it best, by callee and by position, and to none on a tie.  If frames are
   left over, and an alignment by order and callee places more of them, the
   source has drifted and that alignment is used instead.

   Clang also merges like calls, and gives the result no column, and no line
   unless they share one.  Such a frame goes to all the calls that it may stand
   for.  */
#include "plugin/fit.h"
#include "plugin/align.h"
#include "plugin/identify.h"
#include "profile/lookup.h"

/* How well the profiled callees of a frame suit a call.  */
enum kinship
{
  UNRELATED,
  /* Only if frames were lost to tail calls, or the callee has another name. */
  DOUBTFUL,
  /* The call is indirect, or its callee may allocate unseen.  */
  PLAUSIBLE,
  SAME_CALLEE
};

enum
{
  /* In an alignment, one grade of kinship outweighs an exact column.  */
  KINSHIP_WORTH = 4
};

struct frame
{
  uint32_t index;
  struct mp_position position;
  struct mp_span arcs;
  /* Whether a context allocates here.  */
  bool leaf;
  /* Whether it stands for several calls.  */
  bool merged;
};

struct candidate
{
  uint32_t frame, call;
  enum kinship kinship;
  enum mp_closeness closeness;
  uint64_t distance;
};

struct fitter
{
  struct mp_matcher *matcher;
  const struct mp_source_function *function;
  MP_VEC (struct frame) frames;
  /* The profile's function for each call's callee, or MP_NONE.  */
  mp_indices callees;
  /* The calls that are not twins of earlier ones, in clang's order.  */
  mp_indices calls;
};

/* Return how well FRAME of FITTER suits the callee of its call INDEX.  */

static enum kinship
kinship (const struct fitter *fitter, const struct frame *frame,
         uint32_t index)
{
  const struct mp_body_call *call = &fitter->function->calls.at[index];
  uint32_t callee = fitter->callees.at[index];
  for (uint32_t i = 0; callee != MP_NONE && i < frame->arcs.count; i++)
    if (mp_profile_arc (fitter->matcher->profile, frame->arcs.first + i).callee
        == callee)
      return SAME_CALLEE;
  if (call->allocator)
    return frame->leaf ? SAME_CALLEE : UNRELATED;
  bool unseen = callee == MP_NONE && (!call->target || call->target->library);
  return !call->callee || unseen ? PLAUSIBLE : DOUBTFUL;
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
  if (mp_position_rank (a->caret) != mp_position_rank (b->caret))
    return MP_COMPARE (mp_position_rank (a->caret),
                       mp_position_rank (b->caret));
  /* An argument runs before its call, and stands after it.  */
  return a->from_new != b->from_new && a->constructor != b->constructor
             ? MP_COMPARE (a, b)
             : MP_COMPARE (b, a);
}

/* Fill in FITTER for FUNCTION of MATCHER, and the frames of PROFILED.  */

static void
fitter_init (struct fitter *fitter, struct mp_matcher *matcher,
             const struct mp_source_function *function, uint32_t profiled)
{
  struct mp_profile *profile = matcher->profile;
  *fitter = (struct fitter){ .matcher = matcher, .function = function };
  struct mp_span frames = mp_find_frames (profile, profiled);
  for (uint32_t i = frames.first; i < frames.first + frames.count; i++)
    {
      struct mp_position position = mp_position_of (matcher, function, i);
      MP_PUSH (fitter->frames,
               (struct frame){ i, position, mp_find_arcs (profile, i),
                               mp_find_contexts (profile, &i, 1).count > 0,
                               !position.column });
    }
  for (uint32_t i = 0; i < function->calls.length; i++)
    {
      MP_PUSH (fitter->callees,
               mp_profiled_callee (matcher, &function->calls.at[i]));
      if (function->calls.at[i].twin == i)
        MP_PUSH (fitter->calls, i);
    }
  if (fitter->calls.length)
    qsort_r (fitter->calls.at, fitter->calls.length, sizeof *fitter->calls.at,
             compare_calls, (void *) function);
}

/* Free the memory of FITTER.  */

static void
fitter_release (struct fitter *fitter)
{
  MP_RELEASE (fitter->frames);
  MP_RELEASE (fitter->callees);
  MP_RELEASE (fitter->calls);
}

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

/* Return whether LLVM's profile may mix the frames of FUNCTION with those of
   another file's.  What is local to a global function is safe from that.  */

static bool
may_have_namesakes (const struct mp_source_function *function)
{
  const char *name = function->name;
  return function->local && !strchr (name, '.')
         && (strncmp (name, "_ZZ", 3) != 0 || name[3] == 'L');
}

/* Set *CANDIDATE to the pair of FITTER's FRAME and CALL.  Return whether it is
   good enough.  */

static bool
consider (const struct fitter *fitter, uint32_t frame, uint32_t call,
          struct candidate *candidate)
{
  const struct mp_body_call *source = &fitter->function->calls.at[call];
  struct mp_position at = fitter->frames.at[frame].position;
  if (fitter->frames.at[frame].merged || at.line > source->finish.line
      || at.line + MP_LONGEST_NEW < source->start.line)
    return false;
  *candidate = (struct candidate){
    frame, call, kinship (fitter, &fitter->frames.at[frame], call),
    mp_closeness_at (fitter->matcher, at, source),
    mp_position_rank (at) < mp_position_rank (source->caret)
        ? mp_position_rank (source->caret) - mp_position_rank (at)
        : 0
  };
  /* GCC may put an argument anywhere on its line.  And it does no harm to take
     the wrong call of a library for one that calls back.  */
  bool loose = source->callee ? candidate->kinship == PLAUSIBLE
                                    && !fitter->frames.at[frame].leaf
                              : source->nested;
  if (candidate->kinship != SAME_CALLEE)
    return candidate->kinship
           && candidate->closeness >= (loose ? MP_SAME_LINE : MP_WITHIN_CALL);
  return candidate->closeness
         > (may_have_namesakes (fitter->function) && !source->nested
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

/* Give the frames of FITTER their PARTNERS, in a source that is unchanged.  */

static void
fit_in_place (const struct fitter *fitter, uint32_t *partners)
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

/* Give the frames of FITTER the PARTNERS that stand just there, as they do in
   a profile of our own making.  Return whether all have one that suits.  */

static bool
fit_exactly (const struct fitter *fitter, uint32_t *partners)
{
  for (size_t i = 0; i < fitter->frames.length; i++)
    {
      partners[i] = mp_find_body_call (fitter->function,
                                       fitter->frames.at[i].position);
      if (partners[i] == MP_NONE
          || kinship (fitter, &fitter->frames.at[i], partners[i]) < PLAUSIBLE)
        return false;
    }
  return true;
}

/* Return whether FRAME of FITTER is a merged one that may stand for its call
   INDEX, which suits it with the kinship GRADE.  */

static bool
may_stand_for (const struct fitter *fitter, const struct frame *frame,
               uint32_t index, enum kinship grade)
{
  const struct mp_body_call *call = &fitter->function->calls.at[index];
  uint32_t line = frame->position.line;
  return frame->merged
         && (!line || line == call->caret.line || line == call->position.line)
         && kinship (fitter, frame, index) == grade;
}

uint32_t
mp_likeness (struct mp_matcher *matcher,
             const struct mp_source_function *function, uint32_t profiled)
{
  struct fitter fitter;
  fitter_init (&fitter, matcher, function, profiled);
  uint32_t *partners = XNEWVEC (uint32_t, fitter.frames.length);
  fit_in_place (&fitter, partners);
  uint32_t likeness = 0;
  for (size_t i = 0; i < fitter.frames.length; i++)
    {
      struct candidate pair;
      for (uint32_t call = 0; call < function->calls.length; call++)
        if (may_stand_for (&fitter, &fitter.frames.at[i], call, SAME_CALLEE))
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
  fitter_release (&fitter);
  return likeness;
}

/* Return whether a function of MATCHER's unit calls the one of FRAME on a
   context through FRAME.  */

static bool
is_called_from_unit (struct mp_matcher *matcher, uint32_t frame)
{
  mp_indices callers = { 0 };
  bool found = false;
  mp_find_callers (matcher->profile, frame, &callers);
  for (size_t i = 0; i < callers.length; i++)
    {
      uint32_t owner
          = mp_profile_frame (matcher->profile, callers.at[i]).function;
      const struct mp_source_function *caller = mp_claimant (matcher, owner);
      /* The caller may be a namesake too.  */
      for (size_t call = 0; caller && call < caller->calls.length; call++)
        found |= !may_have_namesakes (caller)
                 || mp_closeness (matcher, caller, callers.at[i],
                                  &caller->calls.at[call])
                        == MP_AT_CALL;
    }
  MP_RELEASE (callers);
  return found;
}

struct drift
{
  const struct fitter *fitter;
  const uint32_t *partners;
};

/* The mp_worth_fn for DATA, a drift, which has the partners in place.  */

static unsigned
worth (const void *data, uint32_t before, uint32_t after)
{
  const struct drift *drift = data;
  const struct fitter *fitter = drift->fitter;
  const struct frame *frame = &fitter->frames.at[before];
  uint32_t index = fitter->calls.at[after];
  const struct mp_body_call *call = &fitter->function->calls.at[index];
  enum kinship grade = drift->partners[before] == MP_NAMESAKE || frame->merged
                           ? UNRELATED
                           : kinship (fitter, frame, index);
  if (grade < PLAUSIBLE)
    return 0;
  bool same_column = frame->position.column == call->start.column
                     || frame->position.column == call->caret.column;
  /* Any call of a library could be the one that allocates.  */
  if (grade == PLAUSIBLE && call->callee && !same_column)
    return 0;
  return (grade == SAME_CALLEE ? 3 * KINSHIP_WORTH : KINSHIP_WORTH)
         + (same_column && grade == SAME_CALLEE);
}

/* Replace the PARTNERS of FITTER's frames by those of an alignment, if that
   finds more frames their very callee.  */

static void
fit_drifted (const struct fitter *fitter, uint32_t *partners)
{
  uint32_t *aligned = XNEWVEC (uint32_t, fitter->frames.length);
  mp_align (fitter->frames.length, fitter->calls.length, worth,
            &(struct drift){ fitter, partners }, aligned);
  int64_t gain = 0;
  for (size_t i = 0; i < fitter->frames.length; i++)
    {
      const struct frame *frame = &fitter->frames.at[i];
      if (aligned[i] < MP_NAMESAKE)
        aligned[i] = fitter->calls.at[aligned[i]];
      gain += aligned[i] < MP_NAMESAKE ? kinship (fitter, frame, aligned[i])
              : aligned[i] == MP_UNDECIDED ? SAME_CALLEE
                                           : 0;
      gain -= partners[i] < MP_NAMESAKE ? kinship (fitter, frame, partners[i])
              : partners[i] == MP_UNDECIDED ? SAME_CALLEE
                                            : 0;
    }
  for (size_t i = 0; gain > 0 && i < fitter->frames.length; i++)
    if (partners[i] != MP_NAMESAKE)
      partners[i] = aligned[i];
  free (aligned);
}

/* Return whether FRAME of FITTER enters a function that no call names.  */

static bool
has_unnamed_callee (const struct fitter *fitter, const struct frame *frame)
{
  size_t named = 0;
  for (uint32_t i = 0; i < frame->arcs.count; i++)
    {
      uint32_t callee
          = mp_profile_arc (fitter->matcher->profile, frame->arcs.first + i)
                .callee;
      size_t call = 0;
      while (call < fitter->callees.length
             && fitter->callees.at[call] != callee)
        call++;
      named += call < fitter->callees.length;
    }
  return named < frame->arcs.count;
}

/* Set *CALLS to those that the merged FRAME of FITTER may stand for.  */

static void
find_merged_calls (const struct fitter *fitter, const struct frame *frame,
                   mp_indices *calls)
{
  const struct mp_source_function *function = fitter->function;
  bool indirect = has_unnamed_callee (fitter, frame);
  for (uint32_t i = 0; i < function->calls.length; i++)
    if (may_stand_for (fitter, frame, i, SAME_CALLEE)
        || (indirect && !function->calls.at[i].callee
            && may_stand_for (fitter, frame, i, PLAUSIBLE)))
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
      if (alike >= 2 && may_stand_for (fitter, frame, i, PLAUSIBLE))
        MP_PUSH (*calls, i);
    }
}

/* Give the merged frame INDEX of FITTER to those of its calls in FUNCTION that
   are not yet among the PARTNERS, by making them twins.  */

static void
share_frame (const struct fitter *fitter, struct mp_source_function *function,
             uint32_t index, uint32_t *partners)
{
  struct mp_map owners = { 0 };
  mp_indices calls = { 0 };
  mp_indices rivals = { 0 };
  for (uint32_t i = 0; i < fitter->frames.length; i++)
    mp_map_intern (&owners, partners[i], i);
  find_merged_calls (fitter, &fitter->frames.at[index], &calls);
  for (size_t i = 0; i < calls.length; i++)
    {
      struct mp_body_call *call = &function->calls.at[calls.at[i]];
      uint32_t owner = mp_map_find (&owners, call->twin);
      if (owner != MP_NONE)
        MP_PUSH (rivals, owner);
      else if (partners[index] == MP_NONE)
        call->twin = partners[index] = calls.at[i];
      else
        call->twin = partners[index];
    }
  /* It takes two calls to merge.  If one of them also has a frame of its own,
     in another copy of the function, neither frame has all its contexts.  */
  for (size_t i = 0; calls.length - rivals.length < 2 && i < rivals.length;
       i++)
    partners[index] = partners[rivals.at[i]] = MP_UNDECIDED;
  MP_RELEASE (calls);
  MP_RELEASE (rivals);
  mp_map_release (&owners);
}

void
mp_fit_frames (struct mp_matcher *matcher, struct mp_source_function *function,
               mp_indices *partners)
{
  struct fitter fitter;
  fitter_init (&fitter, matcher, function, function->profiled);
  MP_RESERVE (*partners, fitter.frames.length);
  partners->length = fitter.frames.length;
  if (fit_exactly (&fitter, partners->at))
    for (uint32_t i = 0; i < function->calls.length; i++)
      function->calls.at[i].twin = i;
  else
    {
      bool left_over = false;
      fit_in_place (&fitter, partners->at);
      for (size_t i = 0; i < partners->length; i++)
        {
          const struct frame *frame = &fitter.frames.at[i];
          if (partners->at[i] == MP_NONE && may_have_namesakes (function)
              && !function->address_taken
              && !is_called_from_unit (matcher, frame->index))
            partners->at[i] = MP_NAMESAKE;
          left_over |= partners->at[i] == MP_NONE && !frame->merged;
        }
      if (left_over && mp_setting (matcher->options, MP_OPT_SALVAGE)
          && (fitter.frames.length + 1) * (fitter.calls.length + 1)
                 <= MP_MOST_PAIRS)
        fit_drifted (&fitter, partners->at);
      /* From the last, so that those with a line come before one without.  */
      for (size_t i = partners->length; i-- > 0;)
        if (fitter.frames.at[i].merged && partners->at[i] == MP_NONE)
          share_frame (&fitter, function, i, partners->at);
    }
  fitter_release (&fitter);
}
