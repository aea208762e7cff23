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
  static const char *const names[HINT_OUTCOMES]
      = { "Cold and hinted cold", "Cold but missed",
          "Hinted cold but not cold", "Hinted mostly idle but in use",
          "Idle in groups that are not cold" };
  return names[outcome];
}

/* Return the share of VALUE that HINTED is of BYTES.  */

static uint64_t
hinted_share (uint64_t value, uint64_t hinted, uint64_t bytes)
{
  return hinted && hinted >= bytes
             ? value
             : (uint64_t) ((double) value * (double) hinted
                           / (double) (bytes + !bytes));
}

/* Return the bytes that CONTEXT has allocated in runs of a hinted build.
   Stored profiles do not tell those runs from the others.  */

static uint64_t
audited_bytes (const struct profile_view *view,
               const struct mp_context *context)
{
  return context
      ->counters[view->all.counters[MP_AUDITED_BYTES] ? MP_AUDITED_BYTES
                                                      : MP_BYTES];
}

uint64_t
outcome_bytes (const struct profile_view *view, const struct row *row,
               enum hint_outcome outcome)
{
  struct mp_context context = mp_profile_context (view->profile, row->context);
  uint64_t bytes = audited_bytes (view, &context);
  uint64_t hinted = context.counters[MP_COLD_HINTED_BYTES];
  switch (outcome)
    {
    case COLD_NOT_HINTED:
      return row->type == MP_COLD && bytes > hinted ? bytes - hinted : 0;
    case MOSTLY_IDLE_BUT_USED:
      return row->mostly_idle_is_right
                 ? 0
                 : hinted_share (row->live,
                                 context.counters[MP_MOSTLY_IDLE_HINTED_BYTES],
                                 bytes);
    case IDLE_NOT_COLD:
      return row->type == MP_COLD || !bytes ? 0 : row->idle;
    default:
      return row->hint_is_right == (outcome == COLD_AND_HINTED) ? hinted : 0;
    }
}

/* Add to RESULTS the steady state of ROW in VIEW.  */

static void
add_steady_state (struct audit_results *results,
                  const struct profile_view *view, const struct row *row)
{
  struct mp_context context = mp_profile_context (view->profile, row->context);
  uint64_t bytes = audited_bytes (view, &context);
  uint64_t hinted = context.counters[MP_MOSTLY_IDLE_HINTED_BYTES];
  uint64_t idle = outcome_bytes (view, row, IDLE_NOT_COLD);
  uint64_t moved = hinted_share (
      idle, mp_saturating_add (hinted, context.counters[MP_COLD_HINTED_BYTES]),
      bytes);
  uint64_t *rest = row->heap == MP_MOSTLY_IDLE_HEAP ? &results->missed_idle
                                                    : &results->unplaced_idle;
  results->hinted_idle = mp_saturating_add (results->hinted_idle, moved);
  *rest = mp_saturating_add (*rest, idle - moved);
  results->mostly_idle_bytes = mp_saturating_add (
      results->mostly_idle_bytes, hinted_share (row->live, hinted, bytes));
}

void
collect_audit_results (const struct profile_view *view,
                       struct audit_results *results)
{
  for (size_t i = 0; i < view->rows.length; i++)
    {
      struct row row = view->rows.at[i];
      for (int outcome = 0; outcome < HINT_OUTCOMES; outcome++)
        {
          uint64_t bytes = outcome_bytes (view, &row, outcome);
          results->bytes[outcome]
              = mp_saturating_add (results->bytes[outcome], bytes);
          row.key = (double) bytes;
          if (bytes)
            MP_PUSH (results->contexts[outcome], row);
        }
      add_steady_state (results, view, &row);
    }
}

void
release_audit_results (struct audit_results *results)
{
  for (int outcome = 0; outcome < HINT_OUTCOMES; outcome++)
    MP_RELEASE (results->contexts[outcome]);
}

void
add_audit_advice (paragraphs *list, const struct profile_view *view,
                  const struct audit_results *results)
{
  uint64_t idle = results->bytes[IDLE_NOT_COLD];
  uint64_t unplaced = results->unplaced_idle;
  uint64_t missed = mp_saturating_add (results->bytes[COLD_NOT_HINTED],
                                       results->missed_idle);
  uint64_t wrong = mp_saturating_add (results->bytes[HINTED_NOT_COLD],
                                      results->bytes[MOSTLY_IDLE_BUT_USED]);
  if (idle)
    add_paragraph (
        list, "Idle:",
        "%s in groups that are not cold, which is %.1f%% of the "
        "live heap; %s of that got the cold or the mostly idle hint",
        format_bytes (idle).text, percent (idle, view->all.live),
        format_bytes (results->hinted_idle).text);
  if (results->bytes[MOSTLY_IDLE_BUT_USED])
    add_paragraph (
        list,
        "Used:", "%s got the mostly idle hint, but too much of it was in use",
        format_bytes (results->bytes[MOSTLY_IDLE_BUT_USED]).text);

  uint64_t largest = MAX (wrong, MAX (missed, unplaced));
  uint64_t whole
      = view->has_steady_state ? view->all.live : view->all.counters[MP_BYTES];
  if (largest <= whole / MINOR_SHARE)
    add_paragraph (list, "Next:", "The hints fit this run%s.",
                   largest ? ", except for findings of at most 1% of the heap"
                           : "");
  else if (largest == wrong)
    add_paragraph (
        list, "Next:",
        "The largest finding is the %s with a wrong hint. Merge "
        "this profile with the one that the build used, so that "
        "training covers this input. If training was the longer run, give "
        "this one a weight, as in 'memprof merge -o NEW OLD 10,THIS'.",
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
