/* SPDX-License-Identifier: GPL-3.0-or-later */
/* unmatched-contexts.c -- report the cold contexts that a unit should have
   matched, and has neither matched nor given up.

   This starts from the profile rather than from the calls, so it notices a
   loss whatever its cause.  A unit answers for a context if it emits a
   function on it, and has the source of all from there to the allocation.  */
#include "plugin/correlate/llvm/location-score.h"
#include "plugin/correlate/frame-map.h"
#include "plugin/correlate/function-lookup.h"
#include "plugin/report/missed-at-compile.h"

/* How far into functions that were not identified an allocation is sought.  */
enum
{
  DEEPEST_SEARCH = 4
};

/* Return the function of MATCHER's unit that has the profile's FRAME, or
   NULL.  */

static const struct mp_source_function *
owner_of (struct mp_matcher *matcher, uint32_t frame)
{
  return mp_claimant (matcher,
                      mp_profile_frame (matcher->profile, frame).function);
}

/* Return the function of MATCHER's unit that is called at FRAME, or NULL.  */

static const struct mp_source_function *
target_of (const struct mp_matcher *matcher, uint32_t frame)
{
  const struct mp_body_call *call = mp_call_of_frame (matcher, frame);
  return call ? call->target : NULL;
}

/* Return whether FUNCTION, which may be NULL, allocates within DEPTH frames,
   all of which are in functions that were not identified.  */

static bool
allocates_unidentified (const struct mp_source_function *function,
                        size_t depth)
{
  if (!function || function->library || function->profiled != MP_NONE
      || !depth)
    return false;
  for (size_t i = 0; i < function->calls.length; i++)
    if (function->calls.at[i].allocator
        || allocates_unidentified (function->calls.at[i].target, depth - 1))
      return true;
  return false;
}

/* Return whether FUNCTION of MATCHER calls such a function at FRAME, with
   DEPTH as above.  With no callee to go by, the frame may have been given to a
   neighbouring call.  */

static bool
calls_unidentified (struct mp_matcher *matcher,
                    const struct mp_source_function *function, uint32_t frame,
                    size_t depth)
{
  for (const struct mp_body_call *call = function->calls.at;
       call < function->calls.at + function->calls.length; call++)
    if ((call->frame == frame
         || mp_closeness (matcher, function, frame, call) >= MP_WITHIN_CALL)
        && allocates_unidentified (call->target, depth))
      return true;
  return false;
}

/* Return whether MATCHER's unit emits the code of FRAMES from FIRST on.  */

static bool
is_emitted (struct mp_matcher *matcher, const mp_indices *frames, size_t first)
{
  const struct mp_source_function *function
      = owner_of (matcher, frames->at[first]);
  for (size_t i = first + 1; function && !function->emitted; i++)
    function
        = i < frames->length && target_of (matcher, frames->at[i]) == function
              ? owner_of (matcher, frames->at[i])
              : NULL;
  return function;
}

/* Report the context INDEX, which has FRAMES, if MATCHER's unit answers for
   it.  */

static void
report_if_ours (struct mp_matcher *matcher, uint32_t index,
                const mp_indices *frames)
{
  size_t unidentified = 0;
  for (size_t i = 0; i < frames->length && unidentified <= DEEPEST_SEARCH; i++)
    {
      const struct mp_source_function *function
          = owner_of (matcher, frames->at[i]);
      unidentified += !function;
      if (!function || function->library)
        continue;
      if ((!unidentified
           || calls_unidentified (matcher, function, frames->at[i],
                                  unidentified))
          && is_emitted (matcher, frames, i))
        mp_report_miss (matcher, index, frames->at[i],
                        unidentified ? MP_CALLEE_UNIDENTIFIED
                                     : MP_CALL_REMOVED);
      return;
    }
}

void
mp_report_unmatched (struct mp_matcher *matcher)
{
  mp_indices frames = { 0 };
  for (uint32_t i = 0; i < mp_profile_count (matcher->profile, MP_CONTEXTS);
       i++)
    {
      struct mp_context context;
      if (mp_map_find (&matcher->matched, i) == MP_NONE
          && mp_is_cold (matcher, i, &context))
        {
          mp_profile_frames (matcher->profile, context.stack, &frames);
          report_if_ours (matcher, i, &frames);
        }
    }
  MP_RELEASE (frames);
}
