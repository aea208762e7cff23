/* SPDX-License-Identifier: GPL-3.0-or-later */
/* callsite-signature.h -- the list of a function's calls that a profile keeps.

   The signature has all the calls in order, also those that never ran, so that
   they can be found again after an edit.  Each is written as
   "LINE-OFFSET,COLUMN,CALLEE,ARGUMENTS;" in hexadecimal, where the last two
   are hashes.  */
#ifndef MEMPROF_PLUGIN_SOURCE_CALLSITE_SIGNATURE_H
#define MEMPROF_PLUGIN_SOURCE_CALLSITE_SIGNATURE_H

#include "plugin/source/function.h"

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

/* Return the hash by which a signature knows the callee NAME.  */
extern uint32_t mp_callee_hash (const char *name);

/* Return whether a signature may have had the argument HASH for CALL when that
   stood on LINE.  The hash depends on the line, and nothing tells a literal
   from __LINE__, so each constant is tried as both.  */
extern bool mp_may_have_had_hash (const struct mp_body_call *call,
                                  uint32_t line, uint32_t hash);

/* Return CALL of FUNCTION as a signature has it.  */
extern struct mp_signature_call
mp_signature_call (const struct mp_source_function *function,
                   const struct mp_body_call *call);

/* Return the signature of FUNCTION, in memory that the caller frees.  */
extern char *mp_callsite_signature (const struct mp_source_function *function);

/* Set *CALLS to those of SIGNATURE, up to anything that is not one.  */
extern void mp_parse_signature (const char *signature,
                                mp_signature_calls *calls);

__END_DECLS

#endif
