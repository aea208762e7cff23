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

struct mp_location
{
  const char *file;
  uint32_t line, column;
};

/* Takes the TEXT of a remark of KIND about WHERE, whose file may be NULL or
   empty.  Where a sink is NULL, nobody listens.  */
typedef void mp_remark_sink (enum mp_remark_kind kind,
                             struct mp_location where, const char *text);

/* Why a cold context gets no cold hint.  */
enum mp_reason
{
#define MP_REASON(name, before, after) name,
#include "plugin/support/missed-reasons.def"
#undef MP_REASON
  MP_REASONS
};

/* Give SINK a remark of KIND about WHERE, made of FORMAT and what
   follows.  */
extern void mp_remark (mp_remark_sink *sink, enum mp_remark_kind kind,
                       struct mp_location where, const char *format, ...)
    __attribute__ ((format (printf, 4, 5)));

/* Tell SINK that the allocation at WHERE, which places BYTES, gets no hint for
   REASON, which may name FUNCTION.  */
extern void mp_remark_missed_site (mp_remark_sink *sink,
                                   struct mp_location where, uint64_t bytes,
                                   enum mp_reason reason,
                                   const char *function);

/* Tell SINK that the call of ALLOCATOR, or with NULL of uninstrumented code,
   at WHERE, in the code of FUNCTION, passes HINT; if CONDITIONAL, only
   under some of the thread's marks.  */
extern void mp_remark_hint (mp_remark_sink *sink, struct mp_location where,
                            const char *function, const char *allocator,
                            unsigned hint, bool conditional);

/* Tell SINK that the profile will lack the frames of the tail recursion in
   FUNCTION, which is at WHERE.  */
extern void mp_remark_loop (mp_remark_sink *sink, struct mp_location where,
                            const char *function);

/* Return REASON in words, with BLOCKER for the function that it names.  The
   caller frees them.  */
extern char *mp_explain_reason (enum mp_reason reason, const char *blocker);

/* Tell SINK that the cold context ID, which allocates BYTES at WHERE, gets
   no hint for REASON.  BLOCKER is the function that the reason names.  */
extern void mp_remark_missed (mp_remark_sink *sink, struct mp_location where,
                              uint64_t id, uint64_t bytes,
                              enum mp_reason reason, const char *blocker);

__END_DECLS

#endif
