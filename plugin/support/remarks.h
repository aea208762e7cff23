/* SPDX-License-Identifier: GPL-3.0-or-later */
/* remarks.h -- tell the user each decision, through -fopt-info.  */
#ifndef MEMPROF_PLUGIN_SUPPORT_REMARKS_H
#define MEMPROF_PLUGIN_SUPPORT_REMARKS_H

#include "profile/support/vec.h"

__BEGIN_DECLS

enum mp_remark_kind
{
  MP_OPTIMIZED,
  MP_MISSED,
  MP_NOTE
};

/* Takes a whole LINE of the given KIND.  Where a sink is NULL, nobody
   listens.  */
typedef void mp_remark_sink (enum mp_remark_kind kind, const char *line);

struct mp_location
{
  const char *file;
  uint32_t line, column;
};

/* Why a cold context gets no cold hint.  */
enum mp_reason
{
  MP_HINTED,
  /* Known when compiling.  */
  MP_NO_SUCH_CALL,
  MP_NO_SUCH_FUNCTION,
  MP_AMBIGUOUS_CALL,
  MP_FRAMES_LOST,
  MP_CALLEE_UNIDENTIFIED,
  MP_CALL_REMOVED,

  MP_HINTED_BY_HAND,
  MP_DIRECT_NEW,
  MP_NO_HINTED_MALLOC,
  MP_NO_SCOPES,
  MP_CANNOT_WRAP,
  /* Known when planning.  */
  MP_SHARED_TAIL,
  MP_FOREIGN_FRAME,
  MP_ALLOCATOR_REPLACED,
  MP_NOT_IN_LINK,
  MP_CALLER_ELSEWHERE,
  MP_CALLER_UNKNOWN,
  MP_TAIL_RECURSION,
  MP_OVER_GROWTH_LIMIT,
  MP_OVER_COUNTER,
  /* Why a function on its path cannot be cloned.  */
  MP_INTERPOSABLE,
  MP_NOT_OPTIMIZED,
  MP_NOT_VERSIONABLE,
  MP_ASM_SYMBOL,
  MP_COMDAT_LOCAL,
  MP_REASONS
};

/* Give SINK a remark of KIND about WHERE, made of FORMAT and what
   follows.  */
extern void mp_remark (mp_remark_sink *sink, enum mp_remark_kind kind,
                       struct mp_location where, const char *format, ...)
    __attribute__ ((format (printf, 4, 5)));

/* Tell SINK that the call of ALLOCATOR at WHERE, in the code of FUNCTION,
   passes HINT.  */
extern void mp_remark_hint (mp_remark_sink *sink, struct mp_location where,
                            const char *function, const char *allocator,
                            unsigned hint);

/* Tell SINK that the profile will lack the frames of the tail recursion in
   FUNCTION, which is at WHERE.  */
extern void mp_remark_loop (mp_remark_sink *sink, struct mp_location where,
                            const char *function);

/* Tell SINK that the cold context ID, which allocates BYTES at WHERE, gets
   no hint for REASON.  CULPRIT is the function that the reason names.  */
extern void mp_remark_missed (mp_remark_sink *sink, struct mp_location where,
                              uint64_t id, uint64_t bytes,
                              enum mp_reason reason, const char *culprit);

__END_DECLS

#endif
