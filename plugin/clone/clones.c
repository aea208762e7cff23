/* SPDX-License-Identifier: GPL-3.0-or-later */
/* clones.c -- look up what a plan does in each clone.  */
#include "plugin/clone/clones.h"

int
mp_compare_redirections (const void *left, const void *right)
{
  const struct mp_redirection *a = left;
  const struct mp_redirection *b = right;
  return MP_COMPARE (mp_pair (a->call, a->target),
                     mp_pair (b->call, b->target));
}

const struct mp_redirection *
mp_find_redirection (const struct mp_clones *cloning, uint32_t clone,
                     uint32_t call, uint32_t target)
{
  const struct mp_redirection key = { call, target, 0 };
  for (; clone != MP_NONE; clone = cloning->clones.at[clone].failure_link)
    {
      struct mp_span redirections = cloning->clones.at[clone].redirections;
      const struct mp_redirection *redirection
          = redirections.count
                ? bsearch (&key, cloning->redirections.at + redirections.first,
                           redirections.count, sizeof key,
                           mp_compare_redirections)
                : NULL;
      if (redirection)
        return redirection;
    }
  return NULL;
}

/* Order the actions LEFT and RIGHT by call, then by clone.  */

static int
compare_actions (const void *left, const void *right)
{
  const struct mp_action *a = left;
  const struct mp_action *b = right;
  return MP_COMPARE (mp_pair (a->call, a->clone), mp_pair (b->call, b->clone));
}

void
mp_redirect_actions (const struct mp_clones *cloning, uint32_t clone,
                     mp_actions *actions)
{
  actions->length = 0;
  for (uint32_t layer = clone; layer != MP_NONE;
       layer = cloning->clones.at[layer].failure_link)
    for (uint32_t i = 0; i < cloning->clones.at[layer].redirections.count; i++)
      {
        const struct mp_redirection *redirection
            = &cloning->redirections
                   .at[cloning->clones.at[layer].redirections.first + i];
        if (redirection->target != MP_NONE
            && mp_find_redirection (cloning, clone, redirection->call,
                                    redirection->target)
                   == redirection)
          MP_PUSH (*actions,
                   (struct mp_action){ redirection->call, redirection->clone,
                                       MP_NOTCOLD });
      }
}

void
mp_plan_actions (const struct mp_plan *plan, uint32_t clone,
                 mp_actions *actions)
{
  const struct mp_clones *cloning = &plan->cloning;
  mp_redirect_actions (cloning, clone, actions);
  struct mp_span calls
      = plan->program->functions.at[cloning->clones.at[clone].function].calls;
  for (uint32_t call = calls.first; call < calls.first + calls.count; call++)
    {
      uint32_t callsite = plan->program->calls.at[call].callsite;
      if (plan->callsites[callsite].untouched)
        continue;
      enum mp_type type = mp_find_redirection (cloning, clone, call, MP_NONE)
                              ? MP_COLD
                              : plan->callsites[callsite].type;
      if (type == MP_COLD
          || plan->summary->callsites.at[callsite].kind != MP_CALLSITE_REGION)
        MP_PUSH (*actions, (struct mp_action){ call, MP_NONE, type });
    }
  MP_SORT (*actions, compare_actions);
}

void
mp_plan_release (struct mp_plan *plan)
{
  MP_RELEASE (plan->cloning.clones);
  MP_RELEASE (plan->cloning.redirections);
  free (plan->outcomes);
  free (plan->callsites);
}
