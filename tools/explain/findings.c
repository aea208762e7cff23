/* SPDX-License-Identifier: GPL-3.0-or-later */
/* findings.c -- the findings of an audit: compare the hints that allocations
   got with how they behaved.  */
#include "tools/explain/findings.h"
#include "tools/support/units.h"

const char *
outcome_name (enum hint_outcome outcome)
{
  return outcome == COLD_AND_HINTED   ? "Cold and hinted cold"
         : outcome == COLD_NOT_HINTED ? "Cold but missed"
                                      : "Hinted cold but not cold";
}

uint64_t
outcome_bytes (const struct mp_context *context, const struct row *row,
               enum hint_outcome outcome)
{
  uint64_t bytes = context->counters[MP_BYTES];
  uint64_t hinted = context->counters[MP_COLD_HINTED_BYTES];
  if (outcome == COLD_NOT_HINTED)
    return row->type == MP_COLD && bytes > hinted ? bytes - hinted : 0;
  return row->hint_is_right == (outcome == COLD_AND_HINTED) ? hinted : 0;
}

void
collect_audit_results (const struct profile_view *view,
                       struct audit_results *results)
{
  for (size_t i = 0; i < view->rows.length; i++)
    {
      struct row row = view->rows.at[i];
      struct mp_context context
          = mp_profile_context (view->profile, row.context);
      for (int outcome = 0; outcome < HINT_OUTCOMES; outcome++)
        {
          uint64_t bytes = outcome_bytes (&context, &row, outcome);
          results->bytes[outcome]
              = mp_saturating_add (results->bytes[outcome], bytes);
          row.key = (double) bytes;
          if (bytes)
            MP_PUSH (results->contexts[outcome], row);
        }
      row.key = (double) row.idle;
      if (row.idle && row.type != MP_COLD)
        MP_PUSH (results->idle, row);
    }
}

void
release_audit_results (struct audit_results *results)
{
  for (int outcome = 0; outcome < HINT_OUTCOMES; outcome++)
    MP_RELEASE (results->contexts[outcome]);
  MP_RELEASE (results->idle);
}

void
add_audit_advice (paragraphs *list, const struct profile_view *view,
                  const struct audit_results *results)
{
  uint64_t idle = view->all.idle - view->cold.idle;
  uint64_t unplaced = idle - view->mostly_idle.idle;
  uint64_t missed = results->bytes[COLD_NOT_HINTED];
  uint64_t wrong = results->bytes[HINTED_NOT_COLD];
  if (idle)
    add_paragraph (list, "Idle:",
                   "%s in groups that are not cold, which is %.1f%% of the "
                   "live heap; %s of that belongs in the mostly idle heap",
                   format_bytes (idle).text, percent (idle, view->all.live),
                   format_bytes (view->mostly_idle.idle).text);

  if (wrong && wrong >= missed && wrong >= unplaced)
    add_paragraph (list, "Next:",
                   "The largest finding is the wrong hints. Merge this "
                   "profile with the one that the build used, so that "
                   "training covers this input.");
  else if (missed && missed >= unplaced)
    add_paragraph (list, "Next:",
                   "The largest finding is the missed bytes. Add "
                   "-fopt-info-missed to the build, which then says what "
                   "stopped each hint, such as a function that cannot be "
                   "cloned. A missed context that it does not name was not "
                   "cold in training.");
  /* Every heap has a few idle bytes, which are not worth a user's time.  */
  else if (unplaced > view->all.live / 20 || missed || wrong)
    add_paragraph (list, "Next:",
                   "The largest finding is the %s of idle data that no hint "
                   "moves. 'memprof show --sort=idle' gives the reason for "
                   "each context.",
                   format_bytes (unplaced).text);
}
