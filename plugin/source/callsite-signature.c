/* SPDX-License-Identifier: GPL-3.0-or-later */
/* callsite-signature.c -- follow the calls of a function through edits.

   Positions play no part, since after an edit a call may well stand just where
   its neighbour stood.  A call that is the only one with its callee and detail
   is followed anywhere; the others are aligned by their order around
   those.  */
#include "plugin/source/callsite-signature.h"
#include "plugin/correlate/lcs.h"
#include "profile/support/bytes.h"
#include "profile/support/hash.h"
#include "profile/support/unique-pairs.h"
#include <inttypes.h>

enum
{
  SAME_CALLEE = 8,
  SAME_DETAIL = 12,
  /* The number of fields of a call.  */
  FIELDS = 4
};

/* Here the partners are those that were followed by their details.  */
struct versions
{
  mp_outlined_calls before, after;
};

uint32_t
mp_callee_hash (const char *name)
{
  return mp_hash_string (name) & 0xffffff;
}

/* Return CALL of FUNCTION as an signature has it.  */

static struct mp_outlined_call
outline_call (const struct mp_source_function *function,
              const struct mp_body_call *call)
{
  return (struct mp_outlined_call){
    (int32_t) (call->position.line - function->line), call->position.column,
    call->callee ? mp_callee_hash (call->callee) : 0, call->detail & 0xffff,
    MP_NONE
  };
}

char *
mp_outline (const struct mp_source_function *function)
{
  mp_buffer text = { 0 };
  for (size_t i = 0; i < function->calls.length; i++)
    {
      struct mp_outlined_call call
          = outline_call (function, &function->calls.at[i]);
      char word[FIELDS * 9 + 1];
      mp_write_bytes (&text, word,
                      snprintf (word, sizeof word,
                                "%" PRIx32 ",%" PRIx32 ",%" PRIx32 ",%" PRIx32
                                ";",
                                (uint32_t) call.line_offset, call.column,
                                call.callee, call.detail));
    }
  mp_write_string (&text, "");
  return (char *) text.at;
}

void
mp_parse_outline (const char *signature, mp_outlined_calls *calls)
{
  for (calls->length = 0;;)
    {
      uint32_t fields[FIELDS];
      for (int i = 0; i < FIELDS; i++)
        {
          char *end;
          fields[i] = strtoul (signature, &end, 16);
          if (*end != (i == FIELDS - 1 ? ';' : ','))
            return;
          signature = end + 1;
        }
      MP_PUSH (*calls,
               (struct mp_outlined_call){ (int32_t) fields[0], fields[1],
                                          fields[2], fields[3], MP_NONE });
    }
}

/* The keys by which calls are paired: what CALL says, and where it is.  */

static uint64_t
wording (const struct mp_outlined_call *call)
{
  return mp_pair (call->callee, call->detail);
}

static uint64_t
place (const struct mp_outlined_call *call)
{
  return mp_mix (call->callee, mp_pair (call->line_offset, call->column));
}

/* Pair each call of VERSIONS that is alone with its KEY in both of them.  */

static void
pair_unique (struct versions *versions,
             uint64_t (*key) (const struct mp_outlined_call *))
{
  const mp_outlined_calls *sides[] = { &versions->before, &versions->after };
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
        sides[side]->at[i].partner = lists[side].partners[i];
      mp_paired_list_release (&lists[side]);
    }
}

/* The mp_worth_fn for DATA, which are the versions.  */

static unsigned
worth (const void *data, uint32_t before, uint32_t after)
{
  const struct versions *versions = data;
  const struct mp_outlined_call *was = &versions->before.at[before];
  const struct mp_outlined_call *is = &versions->after.at[after];
  if (was->partner != MP_NONE || is->partner != MP_NONE)
    return was->partner == after ? SAME_DETAIL : 0;
  if (was->callee != is->callee)
    return 0;
  return was->detail == is->detail ? SAME_DETAIL : SAME_CALLEE;
}

/* Return whether VERSIONS differ only in the positions of their calls.  */

static bool
only_moved (const struct versions *versions)
{
  bool same = versions->before.length == versions->after.length;
  for (size_t i = 0; same && i < versions->before.length; i++)
    same = wording (&versions->before.at[i])
           == wording (&versions->after.at[i]);
  return same;
}

/* Give each of the older calls of VERSIONS its partner.  */

static void
follow (struct versions *versions)
{
  mp_outlined_calls *calls = &versions->before;
  if (only_moved (versions))
    {
      for (uint32_t i = 0; i < calls->length; i++)
        calls->at[i].partner = i;
      return;
    }
  pair_unique (versions, wording);
  uint32_t *partners = XNEWVEC (uint32_t, calls->length);
  mp_align (calls->length, versions->after.length, worth, versions, partners);
  for (uint32_t i = 0; i < calls->length; i++)
    if (calls->at[i].partner == MP_NONE)
      calls->at[i].partner = partners[i];
  free (partners);
}

void
mp_follow_outline (const char *signature,
                   const struct mp_source_function *function, bool salvage,
                   mp_outlined_calls *calls)
{
  struct versions versions = { .before = *calls };
  mp_parse_outline (signature, &versions.before);
  for (size_t i = 0; i < function->calls.length; i++)
    MP_PUSH (versions.after, outline_call (function, &function->calls.at[i]));
  if (salvage)
    follow (&versions);
  else
    pair_unique (&versions, place);
  *calls = versions.before;
  MP_RELEASE (versions.after);
}
