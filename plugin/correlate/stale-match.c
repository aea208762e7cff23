/* SPDX-License-Identifier: GPL-3.0-or-later */
/* stale-match.c -- find the calls of a function again after edits.

   Locations play no part, since after an edit a call may well stand just where
   its neighbour stood.  A call that is the only one with its callee and
   arguments is matched wherever it has moved.  The others are matched by their
   order around those.  */
#include "plugin/correlate/stale-match.h"
#include "plugin/correlate/lcs.h"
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
};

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
  return was->argument_hash == is->argument_hash ? SAME_ARGUMENTS
                                                 : SAME_CALLEE;
}

/* Return whether VERSIONS differ only in the locations of their calls.  */

static bool
only_moved (const struct versions *versions)
{
  bool same = versions->before.length == versions->after.length;
  for (size_t i = 0; same && i < versions->before.length; i++)
    same = callee_and_arguments (&versions->before.at[i])
           == callee_and_arguments (&versions->after.at[i]);
  return same;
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
  pair_unique (versions, callee_and_arguments);
  uint32_t *matches = XNEWVEC (uint32_t, calls->length);
  mp_longest_common_subsequence (calls->length, versions->after.length, score,
                                 versions, matches);
  for (uint32_t i = 0; i < calls->length; i++)
    if (calls->at[i].match == MP_NONE)
      calls->at[i].match = matches[i];
  free (matches);
}

void
mp_match_stale_calls (const char *signature,
                      const struct mp_source_function *function, bool salvage,
                      mp_signature_calls *calls)
{
  struct versions versions = { .before = *calls };
  mp_parse_signature (signature, &versions.before);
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
