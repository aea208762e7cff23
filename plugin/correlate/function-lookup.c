/* SPDX-License-Identifier: GPL-3.0-or-later */
/* function-lookup.c -- find a unit's functions in a profile.

   An LLVM profile has only hashes of names, and the two compilers name some
   functions differently: constructors, lambdas, outlined bodies, and every
   template that is instantiated with a lambda.  For the first three we try
   clang's likely spellings.  The others are found from their neighbours on a
   context.  A guess counts only if the function's frames fit its calls, and
   fit them better than those of any rival.  */
#include "plugin/correlate/function-lookup.h"
#include "plugin/correlate/llvm/mangling.h"
#include "plugin/correlate/llvm/callsite-match.h"
#include "profile/support/hash.h"
#include "profile/indexed/lookup.h"
#include <inttypes.h>

/* That FUNCTION, an index among the matcher's, is the profile's PROFILED.  */
struct guess
{
  uint32_t function, profiled;
  uint64_t merit;
};

typedef MP_VEC (struct guess) guesses;

/* Adds to FOUND the guesses that start from FUNCTION of MATCHER.  */
typedef void guesser (struct mp_matcher *matcher,
                      struct mp_source_function *function, guesses *found);

struct mp_source_function *
mp_claimant (const struct mp_matcher *matcher, uint32_t profiled)
{
  uint32_t index = mp_map_find (&matcher->claims, profiled);
  return index == MP_NONE || matcher->functions.at[index]->profiled != profiled
             ? NULL
             : matcher->functions.at[index];
}

/* Return the function of MATCHER's profile with NAME, which is LOCAL to FILE
   or not, or MP_NONE.  */

static uint32_t
find_by_name (struct mp_matcher *matcher, const char *name, bool local,
              const char *file)
{
  struct mp_span namesakes
      = mp_find_functions (matcher->profile, mp_guid (name));
  for (uint32_t i = namesakes.first; i < namesakes.first + namesakes.count;
       i++)
    {
      struct mp_function candidate = mp_profile_function (matcher->profile, i);
      if ((bool) (candidate.flags & MP_FUNCTION_LOCAL) == local
          && (!local
              || !strcmp (lbasename (candidate.file), lbasename (file))))
        return i;
    }
  /* The only one of its name will do if the file was renamed.  */
  return namesakes.count == 1 && !matcher->name_known ? namesakes.first
                                                      : MP_NONE;
}

/* Likewise, but if NAME is that of a STRUCTOR, also look for the variants that
   clang emits.  With both, a call would have two frames, so neither counts,
   and they are added to DOUBLED unless that is NULL.  */

static uint32_t
find_function (struct mp_matcher *matcher, const char *name, bool structor,
               bool local, const char *file, mp_indices *doubled)
{
  uint32_t found = find_by_name (matcher, name, local, file);
  if (found != MP_NONE || !structor || !matcher->from_llvm)
    return found;
  uint32_t variants[2];
  for (size_t i = 0; i < ARRAY_SIZE (variants); i++)
    {
      char *variant = mp_structor_name (name, (char) ('1' + i));
      variants[i] = find_by_name (matcher, variant, local, file);
      free (variant);
    }
  if (variants[0] == MP_NONE || variants[1] == MP_NONE)
    return variants[variants[0] == MP_NONE];
  for (size_t i = 0; doubled && i < ARRAY_SIZE (variants); i++)
    MP_PUSH (*doubled, variants[i]);
  return MP_NONE;
}

/* Note that FUNCTION of MATCHER is the profile's PROFILED.  */

static void
claim (struct mp_matcher *matcher, struct mp_source_function *function,
       uint32_t profiled)
{
  function->profiled = profiled;
  if (profiled != MP_NONE)
    mp_map_intern (&matcher->claims, profiled, function->index);
}

void
mp_match_function (struct mp_matcher *matcher,
                   struct mp_source_function *function)
{
  function->index = matcher->functions.length;
  function->profiled = MP_NONE;
  /* Clang's profile has the frames of such a body, and no library runs it.  */
  if (matcher->from_llvm && function->always_inlined)
    function->library = false;
  if (function->library && !matcher->from_llvm)
    return;
  if (!function->library && mp_setting (matcher->options, MP_OPT_PRINT_GUIDS))
    fprintf (stderr, "MemProf: Function GUID %" PRIu64 " is %s\n",
             mp_guid (function->name), function->name);
  MP_PUSH (matcher->functions, function);
  claim (matcher, function,
         find_function (matcher, function->name, function->structor,
                        function->local, function->file, &matcher->doubled));
}

uint32_t
mp_profiled_callee (struct mp_matcher *matcher,
                    const struct mp_body_call *call)
{
  if (call->target)
    return call->target->profiled;
  if (!call->callee)
    return MP_NONE;
  bool structor = call->constructor || call->destructor;
  char *name = mp_canonical_name (call->callee, structor);
  uint32_t found = find_function (matcher, name, structor, false, "", NULL);
  free (name);
  return found;
}

/* Return whether FUNCTION is still to be found, and may have another name.  */

static bool
is_sought (const struct mp_source_function *function)
{
  return function && function->profiled == MP_NONE && !function->library
         && function->calls.length && mp_name_may_differ (function->name);
}

/* Return whether FUNCTION of MATCHER has a call that names PROFILED.  */

static bool
calls_by_name (struct mp_matcher *matcher,
               const struct mp_source_function *function, uint32_t profiled)
{
  for (size_t i = 0; i < function->calls.length; i++)
    if (mp_profiled_callee (matcher, &function->calls.at[i]) == profiled)
      return true;
  return false;
}

/* Add to FOUND that FUNCTION of MATCHER is PROFILED, if that is free and fits.
   The call that suggests it has CLOSENESS, which counts first.  */

static void
offer (struct mp_matcher *matcher, const struct mp_source_function *function,
       uint32_t profiled, enum mp_closeness closeness, guesses *found)
{
  /* A callee takes its caller's place on a context if it is a tail call.  */
  if (profiled == MP_NONE || profiled < MP_PSEUDO_FRAMES
      || mp_claimant (matcher, profiled)
      || calls_by_name (matcher, function, profiled))
    return;
  uint32_t likeness = mp_likeness (matcher, function, profiled);
  if (likeness)
    MP_PUSH (*found, (struct guess){ function->index, profiled,
                                     mp_pair (closeness, likeness) });
}

/* A guesser: a sought callee is one that a frame of its caller enters.  */

static void
guess_from_caller (struct mp_matcher *matcher,
                   struct mp_source_function *function, guesses *found)
{
  if (function->profiled == MP_NONE)
    return;
  struct mp_span frames
      = mp_find_frames (matcher->profile, function->profiled);
  for (const struct mp_body_call *call = function->calls.at;
       call < function->calls.at + function->calls.length; call++)
    for (uint32_t i = 0; is_sought (call->target) && i < frames.count; i++)
      {
        enum mp_closeness closeness
            = mp_closeness (matcher, function, frames.first + i, call);
        /* GCC puts the making of a temporary at the end of its arguments, and
           a lambda among them may be many lines long.  */
        if (closeness < MP_BEFORE_CALL
            && !(call->constructor && mp_has_lambda (call->target->name)))
          continue;
        struct mp_span arcs
            = mp_find_arcs (matcher->profile, frames.first + i);
        for (uint32_t arc = arcs.first; arc < arcs.first + arcs.count; arc++)
          {
            uint32_t callee = mp_profile_arc (matcher->profile, arc).callee;
            if (!mp_claimant (matcher, callee)
                && !calls_by_name (matcher, function, callee))
              offer (matcher, call->target, callee, closeness, found);
          }
      }
}

/* A guesser: a sought function has one of clang's spellings.  */

static void
guess_from_name (struct mp_matcher *matcher,
                 struct mp_source_function *function, guesses *found)
{
  mp_names names = { 0 };
  if (is_sought (function))
    mp_clang_names (function->name, &names);
  for (size_t i = 0; i < names.length; i++)
    {
      offer (matcher, function, find_by_name (matcher, names.at[i], false, ""),
             MP_AT_CALL, found);
      free (names.at[i]);
    }
  MP_RELEASE (names);
}

/* A guesser: a sought function is a profiled caller of a callee of its own.
   Only a local callee will do, as any unit may call the others.  */

static void
guess_from_callee (struct mp_matcher *matcher,
                   struct mp_source_function *function, guesses *found)
{
  if (!is_sought (function))
    return;
  mp_indices callers = { 0 };
  for (size_t i = 0; i < function->calls.length; i++)
    {
      const struct mp_body_call *call = &function->calls.at[i];
      if (!call->target || call->target->profiled == MP_NONE
          || !mp_has_lambda (call->target->name))
        continue;
      struct mp_span frames
          = mp_find_frames (matcher->profile, call->target->profiled);
      for (uint32_t frame = frames.first; frame < frames.first + frames.count;
           frame++)
        {
          mp_find_callers (matcher->profile, frame, &callers);
          for (size_t j = 0; j < callers.length; j++)
            if (mp_closeness (matcher, function, callers.at[j], call)
                >= MP_BEFORE_CALL)
              offer (
                  matcher, function,
                  mp_profile_frame (matcher->profile, callers.at[j]).function,
                  MP_AT_CALL, found);
        }
    }
  MP_RELEASE (callers);
}

/* Return whether GUESS among FOUND has a rival that is no worse.  */

static bool
has_rival (const guesses *found, const struct guess *guess)
{
  for (const struct guess *other = found->at;
       other < found->at + found->length; other++)
    if ((other->function == guess->function)
            != (other->profiled == guess->profiled)
        && other->merit >= guess->merit)
      return true;
  return false;
}

/* Take the guesses that GUESS makes for MATCHER and that have no rival.
   Return whether there were any.  */

static bool
take_guesses (struct mp_matcher *matcher, guesser *guess)
{
  guesses found = { 0 };
  bool taken = false;
  for (size_t i = 0; i < matcher->functions.length; i++)
    guess (matcher, matcher->functions.at[i], &found);
  for (size_t i = 0; i < found.length; i++)
    if (!has_rival (&found, &found.at[i]))
      {
        claim (matcher, matcher->functions.at[found.at[i].function],
               found.at[i].profiled);
        taken = true;
      }
  MP_RELEASE (found);
  return taken;
}

void
mp_identify_renamed (struct mp_matcher *matcher)
{
  /* The surest evidence first.  */
  while (take_guesses (matcher, guess_from_caller)
         || take_guesses (matcher, guess_from_callee)
         || take_guesses (matcher, guess_from_name))
    ;
}
