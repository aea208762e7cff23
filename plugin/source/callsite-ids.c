/* SPDX-License-Identifier: GPL-3.0-or-later */
/* callsite-ids.c -- keep the calls of a function, each at its own
   location.  */
#include "plugin/source/callsite-signature.h"
#include "profile/support/hash.h"
#include "plugin/source/callsite-ids.h"

/* Give each of the COUNT CALLS of FUNCTION a location of its own.  */

static void
assign_discriminators (const struct mp_source_function *function,
                       struct mp_body_call *calls, size_t count)
{
  /* The first call at each location.  The function's own is taken too.  */
  struct mp_map owners = { 0 };
  mp_map_intern (&owners, mp_pair (function->line, function->column), count);
  for (size_t i = 0; i < count; i++)
    mp_map_intern (&owners,
                   mp_pair (calls[i].location.line, calls[i].location.column),
                   i);

  /* For each owner, how far to its right no column is free.  */
  uint32_t *full = XCNEWVEC (uint32_t, count + 1);
  for (size_t i = 0; i < count; i++)
    {
      struct mp_line_column *call = &calls[i].location;
      uint32_t owner
          = mp_map_find (&owners, mp_pair (call->line, call->column));
      while (owner != i && call->column + full[owner] < MP_MAX_COLUMN)
        {
          uint32_t column = call->column + ++full[owner];
          if (mp_map_intern (&owners, mp_pair (call->line, column), i) == i)
            {
              call->column = column;
              break;
            }
        }
    }
  free (full);
  mp_map_release (&owners);
}

/* Find the nested ones among the calls of FUNCTION, and their duplicates.  GCC
   gives an argument the caret of its call, and runs it first.  */

static void
relate_calls (struct mp_source_function *function)
{
  struct mp_map outermost = { 0 };
  struct mp_map firsts = { 0 };
  for (uint32_t i = function->calls.length; i-- > 0;)
    {
      struct mp_body_call *call = &function->calls.at[i];
      uint64_t caret = mp_pair (call->caret.line, call->caret.column);
      call->nested
          = !call->destructor
            && caret < mp_pair (call->finish.line, call->finish.column)
            && mp_map_intern (&outermost, caret, i) != i;
    }
  for (uint32_t i = 0; i < function->calls.length; i++)
    {
      struct mp_body_call *call = &function->calls.at[i];
      uint64_t key = mp_mix (mp_pair (call->caret.line, call->caret.column),
                             (call->callee ? mp_hash_string (call->callee) : 0)
                                 + call->nested);
      call->duplicate_of = mp_map_intern (&firsts, key, i);
    }
  mp_map_release (&outermost);
  mp_map_release (&firsts);
}

void
mp_add_body (struct mp_source_function *function, struct mp_body_call *calls,
             size_t count)
{
  if (!count)
    return;
  if (function->calls.length)
    free ((char *) function->signature);
  assign_discriminators (function, calls, count);
  for (struct mp_body_call *call = calls; call < calls + count; call++)
    {
      uint32_t fresh = function->calls.length;
      call->frame = MP_NONE;
      if (mp_map_intern (&function->calls_by_location,
                         mp_pair (call->location.line, call->location.column),
                         fresh)
          == fresh)
        MP_PUSH (function->calls, *call);
      else
        MP_RELEASE (call->operands);
    }
  relate_calls (function);
  function->signature = mp_callsite_signature (function);
}

void
mp_release_body (struct mp_source_function *function)
{
  if (function->calls.length)
    free ((char *) function->signature);
  function->signature = "";
  for (size_t i = 0; i < function->calls.length; i++)
    MP_RELEASE (function->calls.at[i].operands);
  MP_RELEASE (function->calls);
  mp_map_release (&function->calls_by_location);
}
