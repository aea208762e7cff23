/* SPDX-License-Identifier: GPL-3.0-or-later */
/* summary.c -- summarize a profile in prose.  */
#include "tools/explain/summary.h"
#include "tools/explain/rule.h"
#include "tools/support/units.h"
#include <inttypes.h>

void
add_runs (paragraphs *list, const struct profile_view *view)
{
  if (view->totals->llvm_runs)
    add_paragraph (list, "Runs:",
                   "%" PRIu64
                   ", in LLVM's formats, which do not record the run time",
                   view->totals->runs);
  else
    add_paragraph (list, "Runs:", "%" PRIu64 ", taking %.2f s",
                   view->totals->runs, (double) view->totals->run_ms / 1000);
}

/* Return COUNTER of SUMS in VIEW, and then its UNIT.  Unless SUMS are those of
   the whole profile, add their share with so many DECIMALS.  The caller frees
   the text.  */

static char *
describe_sum (const struct profile_view *view, const struct sums *sums,
              enum mp_counter counter, const char *unit, int decimals)
{
  uint64_t value = sums->counters[counter];
  if (!has_counter (view, counter))
    return xasprintf ("%s missing", unit);
  if (sums == &view->all)
    return xasprintf ("%" PRIu64 " %s", value, unit);
  return xasprintf ("%" PRIu64 " %s (%.*f%%)", value, unit, decimals,
                    percent (value, view->all.counters[counter]));
}

/* Append to LIST what VIEW's program never freed.  The C++ library keeps a
   buffer for exceptions in each program, so what no call of the program led to
   is told apart.  */

static void
add_leaks (paragraphs *list, const struct profile_view *view)
{
  const uint64_t *counters = view->all.counters;
  uint64_t foreign = 0;
  for (uint32_t i = 0; i < view->all.contexts; i++)
    {
      struct mp_context context = mp_profile_context (view->profile, i);
      struct mp_stack top = mp_profile_stack (view->profile, context.stack);
      if (top.frame == MP_FRAME_UNINSTRUMENTED && top.caller == MP_NONE)
        foreign
            = mp_saturating_add (foreign, context.counters[MP_LEAKED_BYTES]);
    }
  add_paragraph (
      list, "Leaks:",
      "%s never freed%s%s%s; %.1f%% of the allocations were temporary",
      format_bytes (counters[MP_LEAKED_BYTES]).text, foreign ? ", " : "",
      foreign ? format_bytes (foreign).text : "",
      foreign ? " of it by libraries on their own" : "",
      percent (counters[MP_TEMPORARIES], counters[MP_COUNT]));
}

void
add_sums (paragraphs *list, const struct profile_view *view)
{
  for (int cold = 0; cold < 2; cold++)
    {
      const struct sums *sums = cold ? &view->cold : &view->all;
      char *bytes = describe_sum (view, sums, MP_BYTES, "bytes", 1);
      char *accesses = describe_sum (view, sums, MP_ACCESSES, "accesses", 2);
      add_paragraph (list, cold ? "Cold:" : "Heap:", "%s, %s%s, %s",
                     format_count (sums->contexts, "context").text, bytes,
                     cold || !has_counter (view, MP_BYTES) ? ""
                                                           : " ever allocated",
                     accesses);
      free (bytes);
      free (accesses);
    }
  if (view->has_timeline)
    add_leaks (list, view);
}

void
add_rule (paragraphs *list, const struct profile_view *view)
{
  MP_PUSH (*list, (struct paragraph){ "Rule:", describe_rule (view), false });
  if (view->cold.contexts || view->mostly_idle.contexts)
    return;
  char *why = explain_no_cold (view);
  add_paragraph (list, "Why:", "Nothing is cold: %s", why);
  free (why);
}
