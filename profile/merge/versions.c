/* SPDX-License-Identifier: GPL-3.0-or-later */
/* versions.c -- align two versions of a function.

   As in the plugin's stale profile matching, a call that is the only one with
   its callee and arguments is matched wherever it has moved, and the others by
   their order.  A call that only one version has is added to the signature, so
   that a build of either version finds it.  */

#include "profile/merge/versions.h"

#include "profile/merge/lcs.h"
#include "profile/support/map.h"
#include "profile/support/unique-pairs.h"

/* The mp_score_fn for DATA, the two lists of calls.  */

static unsigned
score (const void *data, uint32_t before, uint32_t after)
{
  enum
  {
    SAME_CALLEE = 8,
    SAME_ARGUMENTS = 12
  };
  const mp_signature_calls *sides = data;
  const struct mp_signature_call *a = &sides[0].at[before];
  const struct mp_signature_call *b = &sides[1].at[after];
  if (a->match != MP_NONE || b->match != MP_NONE)
    return a->match == after ? SAME_ARGUMENTS : 0;
  return a->callee != b->callee                 ? 0
         : a->argument_hash == b->argument_hash ? SAME_ARGUMENTS
                                                : SAME_CALLEE;
}

/* Give each call of the first of SIDES its match in the second.  */

static void
match_calls (mp_signature_calls *sides)
{
  struct mp_paired_list lists[2];
  for (int side = 0; side < 2; side++)
    {
      mp_paired_list_init (&lists[side], sides[side].length);
      for (size_t i = 0; i < sides[side].length; i++)
        lists[side].keys[i] = mp_pair (sides[side].at[i].callee,
                                       sides[side].at[i].argument_hash);
    }
  mp_pair_unique (lists);
  for (int side = 0; side < 2; side++)
    for (size_t i = 0; i < sides[side].length; i++)
      sides[side].at[i].match = lists[side].matches[i];
  mp_longest_common_subsequence (sides[0].length, sides[1].length, score,
                                 sides, lists[0].matches);
  for (size_t i = 0; i < sides[0].length; i++)
    if (sides[0].at[i].match == MP_NONE
        && lists[0].matches[i] < MP_AMBIGUOUS_MATCH)
      sides[0].at[i].match = lists[0].matches[i];
  mp_paired_list_release (&lists[0]);
  mp_paired_list_release (&lists[1]);
}

/* Append to MERGED the unmatched CALLS from INDEX on, up to a matched one.
   Each gets a location that is not TAKEN.  */

static void
add_unmatched (mp_signature_calls *merged, mp_signature_calls *calls,
               size_t index, struct mp_map *taken)
{
  for (; index < calls->length && calls->at[index].match == MP_NONE; index++)
    {
      struct mp_signature_call call = calls->at[index];
      while (mp_map_find (taken, mp_pair (call.line_offset, call.column))
             != MP_NONE)
        call.column++;
      mp_map_intern (taken, mp_pair (call.line_offset, call.column), 0);
      call.match = index;
      MP_PUSH (*merged, call);
    }
}

char *
mp_align_versions (const char *kept, const char *other,
                   mp_signature_calls *calls, mp_signature_calls *merged)
{
  mp_signature_calls sides[2] = { *calls, { 0 } };
  mp_parse_signature (other, &sides[0]);
  mp_parse_signature (kept, &sides[1]);
  match_calls (sides);
  *calls = sides[0];
  struct mp_map taken = { 0 };
  for (size_t i = 0; i < sides[1].length; i++)
    mp_map_intern (&taken,
                   mp_pair (sides[1].at[i].line_offset, sides[1].at[i].column),
                   0);
  for (size_t i = 0; i < calls->length; i++)
    if (calls->at[i].match != MP_NONE)
      sides[1].at[calls->at[i].match].match = i;

  merged->length = 0;
  add_unmatched (merged, calls, 0, &taken);
  for (size_t i = 0; i < sides[1].length; i++)
    {
      MP_PUSH (*merged, sides[1].at[i]);
      if (sides[1].at[i].match != MP_NONE)
        add_unmatched (merged, calls, sides[1].at[i].match + 1, &taken);
    }
  mp_buffer text = { 0 };
  for (size_t i = 0; i < merged->length; i++)
    {
      mp_write_signature_call (&text, merged->at[i]);
      if (merged->at[i].match != MP_NONE)
        calls->at[merged->at[i].match].match = i;
    }
  mp_write_string (&text, "");
  mp_map_release (&taken);
  MP_RELEASE (sides[1]);
  return (char *) text.at;
}
