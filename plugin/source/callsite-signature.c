/* SPDX-License-Identifier: GPL-3.0-or-later */
/* callsite-signature.c -- make the signature of a function's calls.  */
#include "plugin/source/callsite-signature.h"
#include "profile/support/bytes.h"
#include "profile/support/hash.h"

uint32_t
mp_callee_hash (const char *name)
{
  return mp_hash_string (name) & 0xffffff;
}

/* Return the hash of CALL's operands if it stood on LINE.  The operand at the
   index MOVING, if there is one, follows the line.  */

static uint32_t
hash_operands (const struct mp_body_call *call, uint32_t line, size_t moving)
{
  /* __LINE__ would change with any edit above, so a constant that may be it
     does not count.  A macro's arguments may span a few lines.  */
  enum
  {
    NEARBY = 4
  };
  uint64_t hash = 0;
  for (size_t i = 0; i < call->operands.length; i++)
    {
      uint64_t value = call->operands.at[i].value;
      if (i == moving)
        value += (uint64_t) line - call->location.line;
      if (call->operands.at[i].constant)
        value = value - line + NEARBY <= 2 * (uint64_t) NEARBY ? 0 : value + 1;
      hash = mp_mix (hash, value);
    }
  return hash & 0xffff;
}

bool
mp_may_have_had_hash (const struct mp_body_call *call, uint32_t line,
                      uint32_t hash)
{
  for (size_t i = 0; i < call->operands.length; i++)
    if (call->operands.at[i].constant && hash_operands (call, line, i) == hash)
      return true;
  return hash_operands (call, line, SIZE_MAX) == hash;
}

struct mp_signature_call
mp_signature_call (const struct mp_source_function *function,
                   const struct mp_body_call *call)
{
  return (struct mp_signature_call){
    (int32_t) (call->location.line - function->line), call->location.column,
    call->callee ? mp_callee_hash (call->callee) : 0,
    hash_operands (call, call->location.line, SIZE_MAX), MP_NONE
  };
}

char *
mp_callsite_signature (const struct mp_source_function *function)
{
  mp_buffer text = { 0 };
  for (size_t i = 0; i < function->calls.length; i++)
    mp_write_signature_call (
        &text, mp_signature_call (function, &function->calls.at[i]));
  mp_write_string (&text, "");
  return (char *) text.at;
}
