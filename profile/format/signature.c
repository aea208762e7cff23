/* SPDX-License-Identifier: GPL-3.0-or-later */
/* signature.c -- write and read the signature of a function's calls.  */

#include "profile/format/signature.h"

#include <inttypes.h>
#include <stdio.h>

/* The number of fields of a call.  */
enum
{
  FIELDS = 4
};

void
mp_write_signature_call (mp_buffer *text, struct mp_signature_call call)
{
  char word[FIELDS * 9 + 1];
  mp_write_bytes (text, word,
                  snprintf (word, sizeof word,
                            "%" PRIx32 ",%" PRIx32 ",%" PRIx32 ",%" PRIx32 ";",
                            (uint32_t) call.line_offset, call.column,
                            call.callee, call.argument_hash));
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
