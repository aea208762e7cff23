/* SPDX-License-Identifier: GPL-3.0-or-later */
/* callsite-signature.h -- follow the calls of a function through edits.

   A profile keeps the signature of each function: all its calls in order, also
   those that never ran.  Each is "LINE-OFFSET,COLUMN,CALLEE,DETAIL;" in
   hexadecimal, where the last two are hashes.  */
#ifndef MEMPROF_PLUGIN_SOURCE_CALLSITE_SIGNATURE_H
#define MEMPROF_PLUGIN_SOURCE_CALLSITE_SIGNATURE_H

#include "plugin/source/function.h"

__BEGIN_DECLS

struct mp_outlined_call
{
  int32_t line_offset;
  uint32_t column, callee, detail;
  /* Its index among the calls of today, MP_NONE or MP_UNDECIDED.  */
  uint32_t partner;
};

typedef MP_VEC (struct mp_outlined_call) mp_outlined_calls;

/* Return the signature of FUNCTION, in memory that the caller frees.  */
extern char *mp_outline (const struct mp_source_function *function);

/* Return the hash by which an signature knows the callee NAME.  */
extern uint32_t mp_callee_hash (const char *name);

/* Set *CALLS to those of OUTLINE, up to anything that is not one.  */
extern void mp_parse_outline (const char *signature, mp_outlined_calls *calls);

/* Set *CALLS to those of the old OUTLINE, each with its partner in FUNCTION.
   Unless SALVAGE, a partner must have stayed in place.  */
extern void mp_follow_outline (const char *signature,
                               const struct mp_source_function *function,
                               bool salvage, mp_outlined_calls *calls);

__END_DECLS

#endif
