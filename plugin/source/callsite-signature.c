/* SPDX-License-Identifier: GPL-3.0-or-later */
/* callsite-signature.c -- write and read the callsite signature of a function.
 */
#include "plugin/source/callsite-signature.h"
#include "profile/support/bytes.h"
#include "profile/support/hash.h"
#include <inttypes.h>

/* The number of fields of a call.  */
enum
{
  FIELDS = 4
};

uint32_t
mp_callee_hash (const char *name)
{
  return mp_hash_string (name) & 0xffffff;
}

struct mp_signature_call
mp_signature_call (const struct mp_source_function *function,
                   const struct mp_body_call *call)
{
  return (struct mp_signature_call){
    (int32_t) (call->location.line - function->line), call->location.column,
    call->callee ? mp_callee_hash (call->callee) : 0,
    call->argument_hash & 0xffff, MP_NONE
  };
}

char *
mp_callsite_signature (const struct mp_source_function *function)
{
  mp_buffer text = { 0 };
  for (size_t i = 0; i < function->calls.length; i++)
    {
      struct mp_signature_call call
          = mp_signature_call (function, &function->calls.at[i]);
      char word[FIELDS * 9 + 1];
      mp_write_bytes (&text, word,
                      snprintf (word, sizeof word,
                                "%" PRIx32 ",%" PRIx32 ",%" PRIx32 ",%" PRIx32
                                ";",
                                (uint32_t) call.line_offset, call.column,
                                call.callee, call.argument_hash));
    }
  mp_write_string (&text, "");
  return (char *) text.at;
}

void
mp_parse_signature (const char *signature, mp_signature_calls *calls)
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
               (struct mp_signature_call){ (int32_t) fields[0], fields[1],
                                           fields[2], fields[3], MP_NONE });
    }
}
