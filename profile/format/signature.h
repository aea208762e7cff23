/* SPDX-License-Identifier: GPL-3.0-or-later */
/* signature.h -- the list of a function's calls that a profile keeps.

   The signature has all the calls in order, also those that never ran, so that
   they can be found again after an edit.  Each is written as
   "LINE-OFFSET,COLUMN,CALLEE,ARGUMENTS;" in hexadecimal, where the last two
   are hashes.  */

#ifndef MEMPROF_PROFILE_FORMAT_SIGNATURE_H
#define MEMPROF_PROFILE_FORMAT_SIGNATURE_H

#include "profile/support/bytes.h"

__BEGIN_DECLS

struct mp_signature_call
{
  int32_t line_offset;
  uint32_t column;
  /* Hashes of the callee's name, and of the names and constants among the
     arguments.  */
  uint32_t callee, argument_hash;
  /* The index of the call in the other version of the function, MP_NONE or
     MP_AMBIGUOUS_MATCH.  */
  uint32_t match;
};

typedef MP_VEC (struct mp_signature_call) mp_signature_calls;

/* Append CALL to the signature TEXT.  */
extern void mp_write_signature_call (mp_buffer *text,
                                     struct mp_signature_call call);

/* Set *CALLS to those of SIGNATURE, up to anything that is not one.  */
extern void mp_parse_signature (const char *signature,
                                mp_signature_calls *calls);

__END_DECLS

#endif
