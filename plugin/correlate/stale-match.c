/* SPDX-License-Identifier: GPL-3.0-or-later */
/* stale-match.c -- find the calls of a function again after edits.

   Locations play no part, since after an edit a call may well stand just where
   its neighbour stood.  A call that is the only one with its callee and
   arguments is matched wherever it has moved.  The others are matched by their
   order around those.

   A constant may be __LINE__, or be taken for it, so equal arguments can have
   other hashes after an edit above, and other arguments the same.  Hence each
   call is compared as if it stood on the line of the profiled one.  */
#include "plugin/correlate/stale-match.h"
#include "profile/merge/lcs.h"
#include "profile/indexed/lookup.h"
#include "profile/support/unique-pairs.h"

/* The scores of a pair of calls.  */
enum
{
  SAME_CALLEE = 8,
  SAME_ARGUMENTS = 12
};

/* The calls of a function when it was profiled, and today.  */
struct versions
{
  mp_signature_calls before, after;
  /* The function today, and the line on which it started then.  */
  const struct mp_source_function *function;
  uint32_t old_line;
};

/* Return whether the calls BEFORE and AFTER of VERSIONS may have the same
   callee and arguments.  */

static bool
are_alike (const struct versions *versions, uint32_t before, uint32_t after)
{
  const struct mp_signature_call *was = &versions->before.at[before];
  const struct mp_signature_call *is = &versions->after.at[after];
  return was->callee == is->callee
         && (was->argument_hash == is->argument_hash
             || mp_may_have_had_hash (&versions->function->calls.at[after],
                                      versions->old_line + was->line_offset,
                                      was->argument_hash));
}

/* Return whether today's call AFTER of VERSIONS has a constant operand.  */

static bool
has_constant (const struct versions *versions, uint32_t after)
{
  const struct mp_body_call *call = &versions->function->calls.at[after];
  for (size_t i = 0; i < call->operands.length; i++)
    if (call->operands.at[i].constant)
      return true;
  return false;
}

/* The keys by which calls are paired: the callee and the arguments of CALL,
   and its callee and location.  */

static uint64_t
callee_and_arguments (const struct mp_signature_call *call)
{
  return mp_pair (call->callee, call->argument_hash);
}

static uint64_t
callee_and_location (const struct mp_signature_call *call)
{
  return mp_mix (call->callee, mp_pair (call->line_offset, call->column));
}

/* Pair each call of VERSIONS that is alone with its KEY in both of them.  */

static void
pair_unique (struct versions *versions,
             uint64_t (*key) (const struct mp_signature_call *))
{
  const mp_signature_calls *sides[] = { &versions->before, &versions->after };
  struct mp_paired_list lists[2];
  for (int side = 0; side < 2; side++)
    {
      mp_paired_list_init (&lists[side], sides[side]->length);
      for (size_t i = 0; i < sides[side]->length; i++)
        lists[side].keys[i] = key (&sides[side]->at[i]);
    }
  mp_pair_unique (lists);
  for (int side = 0; side < 2; side++)
    {
      for (size_t i = 0; i < sides[side]->length; i++)
        sides[side]->at[i].match = lists[side].matches[i];
      mp_paired_list_release (&lists[side]);
    }
}

/* Pair each call of VERSIONS that is like only one of the other version,
   unless that is also the only choice of another.  */

static void
pair_alike (struct versions *versions)
{
  mp_signature_calls *sides[] = { &versions->before, &versions->after };
  uint32_t *choices[2];
  for (int side = 0; side < 2; side++)
    {
      choices[side] = XNEWVEC (uint32_t, sides[side]->length);
      for (size_t i = 0; i < sides[side]->length; i++)
        choices[side][i] = MP_NONE;
    }
  for (uint32_t i = 0; i < sides[0]->length; i++)
    for (uint32_t j = 0; j < sides[1]->length; j++)
      if (are_alike (versions, i, j))
        {
          choices[0][i] = choices[0][i] == MP_NONE ? j : MP_AMBIGUOUS_MATCH;
          choices[1][j] = choices[1][j] == MP_NONE ? i : MP_AMBIGUOUS_MATCH;
        }

  for (int side = 0; side < 2; side++)
    {
      uint32_t *claims = XCNEWVEC (uint32_t, sides[!side]->length);
      for (uint32_t i = 0; i < sides[side]->length; i++)
        if (choices[side][i] < MP_AMBIGUOUS_MATCH)
          claims[choices[side][i]]++;
      for (uint32_t i = 0; i < sides[side]->length; i++)
        if (choices[side][i] < MP_AMBIGUOUS_MATCH
            && claims[choices[side][i]] == 1)
          {
            sides[side]->at[i].match = choices[side][i];
            sides[!side]->at[choices[side][i]].match = i;
          }
      free (claims);
      free (choices[side]);
    }
}

/* Likewise if VERSIONS have too many calls to compare all pairs.  The hashes
   must do, which is safe for a call without constants or still on its line. */

static void
pair_by_hash (struct versions *versions)
{
  pair_unique (versions, callee_and_arguments);
  for (size_t i = 0; i < versions->before.length; i++)
    {
      struct mp_signature_call *was = &versions->before.at[i];
      if (was->match != MP_NONE && has_constant (versions, was->match)
          && versions->old_line + was->line_offset
                 != versions->function->calls.at[was->match].location.line)
        was->match = versions->after.at[was->match].match = MP_NONE;
    }
}

/* The mp_score_fn for DATA, which are the versions.  */

static unsigned
score (const void *data, uint32_t before, uint32_t after)
{
  const struct versions *versions = data;
  const struct mp_signature_call *was = &versions->before.at[before];
  const struct mp_signature_call *is = &versions->after.at[after];
  if (was->match != MP_NONE || is->match != MP_NONE)
    return was->match == after ? SAME_ARGUMENTS : 0;
  if (was->callee != is->callee)
    return 0;
  return are_alike (versions, before, after) ? SAME_ARGUMENTS : SAME_CALLEE;
}

/* Return whether VERSIONS differ only in the locations of their calls.  */

static bool
only_moved (const struct versions *versions)
{
  bool same = versions->before.length == versions->after.length;
  for (size_t i = 0; same && i < versions->before.length; i++)
    same = are_alike (versions, i, i);
  return same;
}

/* Return whether VERSIONS have the same callees in the same columns, all moved
   up or down by the same number of lines.  */

static bool
only_shifted (const struct versions *versions)
{
  const struct mp_signature_call *was = versions->before.at;
  const struct mp_signature_call *is = versions->after.at;
  bool same = versions->before.length
              && versions->before.length == versions->after.length;
  for (size_t i = 0; same && i < versions->before.length; i++)
    same = was[i].callee == is[i].callee && was[i].column == is[i].column
           && (uint32_t) was[i].line_offset - was->line_offset
                  == (uint32_t) is[i].line_offset - is->line_offset;
  return same
         && versions->old_line + was->line_offset
                != versions->function->line + is->line_offset;
}

/* Give each of the older calls of VERSIONS its match.  */

static void
match_calls (struct versions *versions)
{
  mp_signature_calls *calls = &versions->before;
  if (only_moved (versions))
    {
      for (uint32_t i = 0; i < calls->length; i++)
        calls->at[i].match = i;
      return;
    }
  if (calls->length * versions->after.length <= MP_MAX_LCS_PAIRS)
    pair_alike (versions);
  else
    pair_by_hash (versions);
  uint32_t *matches = XNEWVEC (uint32_t, calls->length);
  mp_longest_common_subsequence (calls->length, versions->after.length, score,
                                 versions, matches);
  for (uint32_t i = 0; i < calls->length; i++)
    if (calls->at[i].match == MP_NONE)
      calls->at[i].match = matches[i];
  free (matches);

  /* Either calls have changed places, or constants depend on the line in some
     other way, as 2 * __LINE__ does.  */
  if (only_shifted (versions))
    for (uint32_t i = 0; i < calls->length; i++)
      if (calls->at[i].match != i && has_constant (versions, i))
        calls->at[i].match = MP_AMBIGUOUS_MATCH;
}

/* Return the line on which FUNCTION started when PROFILE was made, or today's
   if that does not say.  */

static uint32_t
profiled_line (struct mp_profile *profile,
               const struct mp_source_function *function)
{
  struct mp_span frames = mp_find_frames (profile, function->profiled);
  for (uint32_t i = frames.first; i < frames.first + frames.count; i++)
    {
      struct mp_frame frame = mp_profile_frame (profile, i);
      if (frame.line)
        return frame.line - frame.line_offset;
    }
  return function->line;
}

void
mp_match_stale_calls (struct mp_profile *profile,
                      const struct mp_source_function *function, bool salvage,
                      mp_signature_calls *calls)
{
  struct versions versions = { .before = *calls,
                               .function = function,
                               .old_line = profiled_line (profile, function) };
  mp_parse_signature (
      mp_profile_function (profile, function->profiled).signature,
      &versions.before);
  for (size_t i = 0; i < function->calls.length; i++)
    MP_PUSH (versions.after,
             mp_signature_call (function, &function->calls.at[i]));
  if (salvage)
    match_calls (&versions);
  else
    pair_unique (&versions, callee_and_location);
  *calls = versions.before;
  MP_RELEASE (versions.after);
}
