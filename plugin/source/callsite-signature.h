/* SPDX-License-Identifier: GPL-3.0-or-later */
/* callsite-signature.h -- make the signature of a function's calls.  */
#ifndef MEMPROF_PLUGIN_SOURCE_CALLSITE_SIGNATURE_H
#define MEMPROF_PLUGIN_SOURCE_CALLSITE_SIGNATURE_H

#include "plugin/source/function.h"
#include "profile/format/signature.h"

__BEGIN_DECLS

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

__END_DECLS

#endif
