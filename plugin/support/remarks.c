/* SPDX-License-Identifier: GPL-3.0-or-later */
/* remarks.c -- tell the user each decision, through -fopt-info.  */
#include "plugin/support/remarks.h"
#include "plugin/source/known-allocators.h"
#include "profile/support/bytes.h"
#include "profile/support/demangle.h"
#include "profile/format/raw.h"
#include <inttypes.h>
#include <string.h>

struct explanation
{
  /* The culprit's name stands between these two, if AFTER is not NULL.  */
  const char *before, *after;
};

static const struct explanation explanations[MP_REASONS] = {
  [MP_HINTED] = { "", NULL },
  [MP_NO_SUCH_CALL] = { "", " has no call here any more; profile again" },
  [MP_NO_SUCH_FUNCTION] = { "", " is no longer defined here; profile again" },
  [MP_AMBIGUOUS_CALL] = { "it is ambiguous which call in ",
                          " was profiled; profile again with GCC" },

  [MP_FRAMES_LOST]
  = { "the profile lacks its frames inside the call in ",
      "; profile with clang's -fno-optimize-sibling-calls, or with GCC" },
  [MP_CALLEE_UNIDENTIFIED]
  = { "the profile has another name for the function that ",
      " calls here; profile again with GCC" },
  [MP_CALL_REMOVED] = { "its call in ", " is not in the optimized code" },
  [MP_HINTED_BY_HAND]
  = { "the call has a hint written by hand; "
      "-fplugin-arg-memprof-optimize-existing-hot-cold-new replaces it",
      NULL },
  [MP_DIRECT_NEW]
  = { "operator new is called directly; drop "
      "-fplugin-arg-memprof-optimize-nobuiltin-hot-cold-new-new=0",
      NULL },
  [MP_NO_HINTED_MALLOC]
  = { "tcmalloc takes hints only through operator new; use allocator=bundled",
      NULL },
  [MP_NO_SCOPES] = { "it is allocated inside foreign code, which only "
                     "allocator=bundled can hint",
                     NULL },
  [MP_CANNOT_WRAP] = { "it is allocated inside a call that must stay a tail "
                       "call or returns twice",
                       NULL },
  [MP_SHARED_TAIL]
  = { "it is indistinguishable from a context that is not cold", NULL },
  [MP_FOREIGN_FRAME]
  = { "it is indistinguishable from a context that is not cold, up to the "
      "foreign code that calls ",
      "; build that code with the plugin" },
  [MP_ALLOCATOR_REPLACED]
  = { "the program defines the allocation function itself", NULL },
  [MP_NOT_IN_LINK]
  = { "the link has dropped this copy of ",
      "; build every file that defines it with the plugin and -flto" },
  [MP_CALLER_ELSEWHERE]
  = { "its path leaves this file at the call in ", "; build with -flto" },
  [MP_CALLER_UNKNOWN] = { "the link does not have its call in ",
                          "; build that with the plugin and -flto, or profile "
                          "again if it changed" },
  [MP_TAIL_RECURSION]
  = { "the tail recursion in ",
      " has become a loop, so its callers cannot be "
      "told apart; profile with the options of this build" },
  [MP_OVER_GROWTH_LIMIT]
  = { "its clones would exceed the growth limit; raise "
      "-fplugin-arg-memprof-growth-limit or growth-floor",
      NULL },
  [MP_OVER_COUNTER]
  = { "it is beyond -fplugin-arg-memprof-transform-limit", NULL },
  [MP_INTERPOSABLE]
  = { "", " can be interposed; use -fno-semantic-interposition or hidden "
          "visibility, and no weak attribute" },
  [MP_NOT_OPTIMIZED]
  = { "", " is not optimized; build it with -O1 or higher" },
  [MP_NOT_VERSIONABLE]
  = { "", " cannot be cloned; look for noclone, noipa, nonlocal gotos or "
          "labels whose address is kept" },
  [MP_ASM_SYMBOL]
  = { "", " has an asm that defines a symbol, which a clone would "
          "define again; use a numeric label or %=" },
  [MP_COMDAT_LOCAL]
  = { "", " is tied to a comdat group; try -flto or -fno-declone-ctor-dtor" },
};

void
mp_remark (mp_remark_sink *sink, enum mp_remark_kind kind,
           struct mp_location where, const char *format, ...)
{
  static const char *const labels[] = {
    [MP_OPTIMIZED] = "optimized", [MP_MISSED] = "missed", [MP_NOTE] = "note"
  };
  if (!sink)
    return;
  va_list arguments;
  va_start (arguments, format);
  char *text = mp_vformat (format, arguments);
  va_end (arguments);
  char *line
      = where.file && *where.file
            ? xasprintf ("%s:%" PRIu32 ":%" PRIu32 ": %s: memprof: %s\n",
                         where.file, where.line, where.column, labels[kind],
                         text)
            : xasprintf ("%s: memprof: %s\n", labels[kind], text);
  sink (kind, line);
  free (line);
  free (text);
}

void
mp_remark_hint (mp_remark_sink *sink, struct mp_location where,
                const char *function, const char *allocator, unsigned hint)
{
  const char *suffix = strchr (function, '.');
  char *name = mp_demangle (function, true);
  char *callee = mp_demangle (
      strcmp (allocator, MP_ENTER_SCOPE) ? allocator : "foreign code", true);
  /* The demangler drops the suffix of a clone.  */
  mp_remark (sink, MP_OPTIMIZED, where,
             "call of %s in %s%s passes hint %u (%s)", callee, name,
             suffix && !strstr (name, suffix) ? suffix : "", hint,
             hint < MP_MIN_NOTCOLD_HINT ? "cold" : "not cold");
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

void
mp_remark_missed (mp_remark_sink *sink, struct mp_location where, uint64_t id,
                  uint64_t bytes, enum mp_reason reason, const char *culprit)
{
  if (!sink)
    return;
  const struct explanation *why = &explanations[reason];
  char *name = mp_demangle (why->after ? culprit : "", true);
  mp_remark (sink, MP_MISSED, where,
             "cold context %" PRIu64 " of %" PRIu64
             " bytes gets no cold hint: %s%s%s",
             id, bytes, why->before, name, why->after ? why->after : "");
  free (name);
}
