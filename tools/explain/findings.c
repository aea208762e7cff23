/* SPDX-License-Identifier: GPL-3.0-or-later */
/* findings.c -- the findings of an audit: compare the hints that allocations
   got with how they behaved.  */
#include "tools/explain/findings.h"
#include "tools/support/units.h"
#include <sys/param.h>

enum
{
  /* Every run has some findings.  Those with at most one in this many of the
     heap's bytes are not worth a user's time.  */
  MINOR_SHARE = 100
};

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

/* Return the share of VALUE that HINTED is of the bytes of CONTEXT.  */

static uint64_t
hinted_share (uint64_t value, uint64_t hinted,
              const struct mp_context *context)
{
  uint64_t bytes = context->counters[MP_BYTES];
  return hinted < bytes
             ? (uint64_t) ((double) value * (double) hinted / (double) bytes)
             : value;
}

/* Add to RESULTS the steady state of ROW, which has CONTEXT and is not
   cold.  */

static void
add_steady_state (struct audit_results *results,
                  const struct mp_context *context, struct row row)
{
  uint64_t hinted = context->counters[MP_MOSTLY_IDLE_HINTED_BYTES];
  uint64_t moved = hinted_share (
      row.idle,
      mp_saturating_add (hinted, context->counters[MP_COLD_HINTED_BYTES]),
      context);
  uint64_t *rest = row.heap == MP_MOSTLY_IDLE_HEAP ? &results->missed_idle
                                                   : &results->unplaced_idle;
  results->hinted_idle = mp_saturating_add (results->hinted_idle, moved);
  *rest = mp_saturating_add (*rest, row.idle - moved);
  row.key = (double) row.idle;
  if (row.idle)
    MP_PUSH (results->idle, row);

  if (context->reason != MP_WHY_IN_USE
      && context->reason != MP_WHY_USED_BY_CHILDREN)
    return;
  uint64_t used = hinted_share (row.live, hinted, context);
  results->used_bytes = mp_saturating_add (results->used_bytes, used);
  row.key = (double) used;
  if (used)
    MP_PUSH (results->used, row);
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
      if (row.type != MP_COLD)
        add_steady_state (results, &context, row);
    }
}

void
release_audit_results (struct audit_results *results)
{
  for (int outcome = 0; outcome < HINT_OUTCOMES; outcome++)
    MP_RELEASE (results->contexts[outcome]);
  MP_RELEASE (results->idle);
  MP_RELEASE (results->used);
}

void
add_audit_advice (paragraphs *list, const struct profile_view *view,
                  const struct audit_results *results)
{
  uint64_t idle = view->all.idle - view->cold.idle;
  uint64_t unplaced = results->unplaced_idle;
  uint64_t missed = mp_saturating_add (results->bytes[COLD_NOT_HINTED],
                                       results->missed_idle);
  uint64_t wrong = mp_saturating_add (results->bytes[HINTED_NOT_COLD],
                                      results->used_bytes);
  if (idle)
    add_paragraph (
        list, "Idle:",
        "%s in groups that are not cold, which is %.1f%% of the "
        "live heap; %s of that got the cold or the mostly idle hint",
        format_bytes (idle).text, percent (idle, view->all.live),
        format_bytes (results->hinted_idle).text);
  if (results->used_bytes)
    add_paragraph (
        list,
        "Used:", "%s got the mostly idle hint, but too much of it was in use",
        format_bytes (results->used_bytes).text);

  uint64_t largest = MAX (wrong, MAX (missed, unplaced));
  uint64_t whole
      = view->has_steady_state ? view->all.live : view->all.counters[MP_BYTES];
  if (largest <= whole / MINOR_SHARE)
    add_paragraph (list, "Next:", "The hints fit this run%s.",
                   largest ? ", except for findings of at most 1% of the heap"
                           : "");
  else if (largest == wrong)
    add_paragraph (list, "Next:",
                   "The largest finding is the %s with a wrong hint. Merge "
                   "this profile with the one that the build used, so that "
                   "training covers this input.",
                   format_bytes (wrong).text);
  else if (largest == missed)
    add_paragraph (
        list, "Next:",
        "The largest finding is the %s of cold or mostly idle data "
        "that was missed. Add -fopt-info-missed to the build, which "
        "then says what stopped each hint, such as a function that "
        "cannot be cloned. If it names none of this data, training "
        "did not place it.",
        format_bytes (missed).text);
  else
    add_paragraph (list, "Next:",
                   "The largest finding is the %s of idle data that the rule "
                   "does not place. 'memprof show --sort=idle' gives the "
                   "reason for each context.",
                   format_bytes (unplaced).text);
}
