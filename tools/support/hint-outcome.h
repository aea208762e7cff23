/* SPDX-License-Identifier: GPL-3.0-or-later */
/* hint-outcome.h -- hold the hints that blocks got against how they behaved.
 */
#ifndef MEMPROF_TOOLS_SUPPORT_HINT_OUTCOME_H
#define MEMPROF_TOOLS_SUPPORT_HINT_OUTCOME_H

#include "profile/classify/classify.h"

enum verdict
{
  HINTED_RIGHTLY,
  MISSED,
  HINTED_WRONGLY,
  VERDICTS
};

/* Return the name of VERDICT.  */
static inline const char *
verdict_name (enum verdict verdict)
{
  return verdict == HINTED_RIGHTLY ? "Cold and hinted cold"
         : verdict == MISSED       ? "Cold but missed"
                                   : "Hinted cold but not cold";
}

/* Return how many bytes of CONTEXT, which proved to have TYPE, get
   VERDICT.  */
static inline uint64_t
verdict_bytes (const struct mp_context *context, enum mp_type type,
               enum verdict verdict)
{
  uint64_t bytes = context->counters[MP_BYTES];
  uint64_t hinted = context->counters[MP_COLD_HINTED_BYTES];
  if ((type == MP_COLD) == (verdict == HINTED_WRONGLY))
    return 0;
  return verdict != MISSED ? hinted : bytes > hinted ? bytes - hinted : 0;
}

#endif
