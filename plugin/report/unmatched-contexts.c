/* SPDX-License-Identifier: GPL-3.0-or-later */
/* unmatched-contexts.c -- report the cold contexts that a unit should have
   matched, and has neither matched nor given up.

   This starts from the profile rather than from the calls, so it notices a
   loss whatever its cause.  A unit is responsible for a context if it emits a
   function on it, and has the source of all from there to the allocation.  */
#include "plugin/correlate/llvm/location-score.h"
#include "plugin/report/reports.h"

/* How far into functions that were not identified an allocation is sought.  */
enum
{
  DEEPEST_SEARCH = 4
};

/* Return the function of MAP's unit that is called at FRAME, or NULL.  */

static const struct mp_source_function *
target_of (const struct mp_frame_map *map, uint32_t frame)
{
  const struct mp_body_call *call = mp_call_of_frame (map, frame);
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

/* Return whether FUNCTION of MAP calls such a function at FRAME, with
   DEPTH as above.  With no callee to go by, the frame may have been given to a
   neighbouring call.  */

static bool
calls_unidentified (struct mp_frame_map *map,
                    const struct mp_source_function *function, uint32_t frame,
                    size_t depth)
{
  for (const struct mp_body_call *call = function->calls.at;
       call < function->calls.at + function->calls.length; call++)
    if ((call->frame == frame
         || mp_location_score (map, function, frame, call) >= MP_WITHIN_CALL)
        && allocates_unidentified (call->target, depth))
      return true;
  return false;
}

/* Return whether MAP's unit emits the code of FRAMES from FIRST on.  */

static bool
is_emitted (struct mp_frame_map *map, const mp_indices *frames, size_t first)
{
  const struct mp_source_function *function
      = mp_function_of_frame (map, frames->at[first]);
  for (size_t i = first + 1; function && !function->emitted; i++)
    function = i < frames->length && target_of (map, frames->at[i]) == function
                   ? mp_function_of_frame (map, frames->at[i])
                   : NULL;
  return function;
}

enum mp_reason
mp_why_unmatched (struct mp_frame_map *map, const mp_indices *frames,
                  uint32_t *frame)
{
  size_t unidentified = 0;
  for (size_t i = 0; i < frames->length && unidentified <= DEEPEST_SEARCH; i++)
    {
      const struct mp_source_function *function
          = mp_function_of_frame (map, frames->at[i]);
      unidentified += !function;
      if (!function || function->library)
        continue;
      if ((!unidentified
           || calls_unidentified (map, function, frames->at[i], unidentified))
          && is_emitted (map, frames, i))
        {
          *frame = frames->at[i];
          return unidentified ? MP_CALLEE_UNIDENTIFIED : MP_CALL_REMOVED;
        }
      break;
    }
  return MP_REASON_OK;
}
