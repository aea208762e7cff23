/* SPDX-License-Identifier: GPL-3.0-or-later */
/* remarks.c -- tell the user each decision, through -fopt-info.  */
#include "plugin/support/remarks.h"
#include "profile/support/bytes.h"
#include "profile/support/demangle.h"
#include "profile/format/abi.h"
#include <inttypes.h>
#include <string.h>

struct explanation
{
  /* The blocker's name stands between these two, if AFTER is not NULL.  */
  const char *before, *after;
};

static const struct explanation explanations[MP_REASONS] = {
#define MP_REASON(name, before, after) { before, after },
#include "plugin/support/missed-reasons.def"
#undef MP_REASON
};

void
mp_remark (mp_remark_sink *sink, enum mp_remark_kind kind,
           struct mp_location where, const char *format, ...)
{
  if (!sink)
    return;
  va_list arguments;
  va_start (arguments, format);
  char *text = mp_vformat (format, arguments);
  va_end (arguments);
  sink (kind, where, text);
  free (text);
}

void
mp_remark_missed_site (mp_remark_sink *sink, struct mp_location where,
                       uint64_t bytes, enum mp_reason reason,
                       const char *function)
{
  char *why = mp_explain_reason (reason, function);
  mp_remark (sink, MP_MISSED, where,
             "an allocation of %" PRIu64 " placed bytes gets no hint: %s",
             bytes, why);
  free (why);
}

/* Return what HINT means to the bundled allocator.  */

static const char *
describe_hint (unsigned hint)
{
  unsigned heap = hint - MP_FIRST_POOL_HINT + MP_FIRST_POOL;
  if (hint < MP_FIRST_POOL_HINT || heap >= MP_HEAPS)
    return hint < MP_MIN_NOTCOLD_HINT ? "cold"
           : hint == MP_HOT_HINT      ? "hot"
                                      : "notcold";
  return heap == MP_MOSTLY_IDLE_HEAP ? "mostly idle" : "pool";
}

void
mp_remark_hint (mp_remark_sink *sink, struct mp_location where,
                const char *function, const char *allocator, unsigned hint,
                bool conditional)
{
  const char *suffix = strchr (function, '.');
  char *name = mp_demangle (function, true);
  char *callee
      = mp_demangle (allocator ? allocator : "uninstrumented code", true);
  /* The demangler drops the suffix of a clone.  */
  mp_remark (sink, MP_OPTIMIZED, where,
             "call of %s in %s%s passes hint %u (%s)%s", callee, name,
             suffix && !strstr (name, suffix) ? suffix : "", hint,
             describe_hint (hint),
             conditional ? " if the thread's marks say so" : "");
  free (name);
  free (callee);
}

void
mp_remark_loop (mp_remark_sink *sink, struct mp_location where,
                const char *function)
{
  char *name = mp_demangle (function, true);
  mp_remark (sink, MP_MISSED, where,
             "the tail recursion in %s has become a loop, so the profile will "
             "not tell its depths apart",
             name);
  free (name);
}

char *
mp_explain_reason (enum mp_reason reason, const char *blocker)
{
  const struct explanation *why = &explanations[reason];
  char *name = mp_demangle (why->after ? blocker : "", true);
  char *text = concat (why->before, name, why->after, NULL);
  free (name);
  return text;
}

void
mp_remark_missed (mp_remark_sink *sink, struct mp_location where, uint64_t id,
                  uint64_t bytes, enum mp_reason reason, const char *blocker)
{
  if (!sink)
    return;
  char *why = mp_explain_reason (reason, blocker);
  mp_remark (sink, MP_MISSED, where,
             "cold context %" PRIu64 " of %" PRIu64
             " bytes gets no cold hint: %s",
             id, bytes, why);
  free (why);
}
