/* outline.h -- follow the calls of a function through edits.

   A profile keeps the outline of each function: all its calls in order, also
   those that never ran.  Each is "LINE-OFFSET,COLUMN,CALLEE,DETAIL;" in
   hexadecimal, where the last two are hashes.  */
#ifndef MEMPROF_OUTLINE_H
#define MEMPROF_OUTLINE_H

#include "plugin/source.h"

__BEGIN_DECLS

struct mp_outlined_call
{
  int32_t line_offset;
  uint32_t column, callee, detail;
  /* Its index among the calls of today, MP_NONE or MP_UNDECIDED.  */
  uint32_t partner;
};

typedef MP_VEC (struct mp_outlined_call) mp_outlined_calls;

/* Return the outline of FUNCTION, in memory that the caller frees.  */
extern char *mp_outline (const struct mp_source_function *function);

/* Return the hash by which an outline knows the callee NAME.  */
extern uint32_t mp_callee_hash (const char *name);

/* Set *CALLS to those of OUTLINE, up to anything that is not one.  */
extern void mp_parse_outline (const char *outline, mp_outlined_calls *calls);

/* Set *CALLS to those of the old OUTLINE, each with its partner in FUNCTION.
   Unless SALVAGE, a partner must have stayed in place.  */
extern void mp_follow_outline (const char *outline,
                               const struct mp_source_function *function,
                               bool salvage, mp_outlined_calls *calls);

__END_DECLS

#endif
