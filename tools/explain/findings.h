/* SPDX-License-Identifier: GPL-3.0-or-later */
/* findings.h -- the findings of an audit: compare the hints that allocations
   got with how they behaved.  */
#ifndef MEMPROF_TOOLS_EXPLAIN_FINDINGS_H
#define MEMPROF_TOOLS_EXPLAIN_FINDINGS_H

#include "tools/support/paragraphs.h"
#include "tools/support/profile-view.h"

enum hint_outcome
{
  /* A true positive.  */
  COLD_AND_HINTED,
  /* A false negative.  */
  COLD_NOT_HINTED,
  /* A false positive.  */
  HINTED_NOT_COLD,
  /* The rest count live bytes.  A false positive of the mostly idle heap.  */
  MOSTLY_IDLE_BUT_USED,
  /* What is idle outside the cold heap, whether it got a hint or not.  */
  IDLE_NOT_COLD,
  HINT_OUTCOMES
};

/* The findings of an audit.  The key of each row is the bytes in question.  */
struct audit_results
{
  /* For each hint_outcome, the bytes that had it and their contexts.  */
  uint64_t bytes[HINT_OUTCOMES];
  rows contexts[HINT_OUTCOMES];
  /* The bytes of IDLE_NOT_COLD are in one of three sums: they got the cold or
     the mostly idle hint, or the rule would give them the latter, or it would
     not.  */
  uint64_t hinted_idle, missed_idle, unplaced_idle;
  /* The live bytes that got the mostly idle hint.  */
  uint64_t mostly_idle_bytes;
};

/* Return the name of OUTCOME.  */
extern const char *outcome_name (enum hint_outcome outcome);

/* Return how many bytes of ROW in VIEW have OUTCOME.  */
extern uint64_t outcome_bytes (const struct profile_view *view,
                               const struct row *row,
                               enum hint_outcome outcome);

/* Fill the empty RESULTS from VIEW.  */
extern void collect_audit_results (const struct profile_view *view,
                                   struct audit_results *results);
extern void release_audit_results (struct audit_results *results);

/* Append to LIST what the RESULTS of VIEW mean, and what to do about the
   largest of them.  */
extern void add_audit_advice (paragraphs *list,
                              const struct profile_view *view,
                              const struct audit_results *results);

#endif
