/* SPDX-License-Identifier: GPL-3.0-or-later */
/* audit.c -- judge the hints of an audit run by the groups rule.

   The build had the rule of another profile, whose marks are not known here,
   so a group is all the contexts of one innermost frame that were hinted cold.
   A hint is right if that group is cold as a whole.  In a group that is not,
   the contexts that are cold by themselves are not to blame.  The mostly idle
   hint is judged in the same way.  */
#include "profile/classify/audit.h"
#include "profile/classify/labels.h"

bool *
mp_judge_hints (struct mp_profile *profile, enum mp_counter hinted)
{
  const struct mp_totals *totals = mp_profile_totals (profile);
  uint32_t count = mp_profile_count (profile, MP_CONTEXTS);
  struct mp_context *contexts = XNEWVEC (struct mp_context, count);
  for (uint32_t i = 0; i < count; i++)
    contexts[i] = mp_profile_context (profile, i);
  struct mp_whole_heap whole
      = mp_label_contexts (contexts, count, totals, MP_DEFAULT_BUDGET);

  struct mp_usage *groups
      = XCNEWVEC (struct mp_usage, mp_profile_count (profile, MP_FRAMES));
  for (uint32_t i = 0; i < count; i++)
    {
      const uint64_t *counters = contexts[i].counters;
      struct mp_usage usage = mp_context_usage (&contexts[i], &whole);
      uint32_t frame = mp_profile_stack (profile, contexts[i].stack).frame;
      if (counters[hinted])
        mp_add_share_of_usage (&groups[frame], &usage, counters[hinted],
                               counters[MP_BYTES]);
    }

  bool *right = XNEWVEC (bool, count);
  for (uint32_t i = 0; i < count; i++)
    {
      uint32_t frame = mp_profile_stack (profile, contexts[i].stack).frame;
      right[i]
          = contexts[i].reason == MP_WHY_IDLE
            || (hinted == MP_COLD_HINTED_BYTES
                    ? mp_group_is_cold (&groups[frame], &whole)
                    : mp_means_mostly_idle (contexts[i].reason)
                          || mp_group_is_little_used (&groups[frame], &whole));
    }
  free (groups);
  free (contexts);
  return right;
}
