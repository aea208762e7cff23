/* SPDX-License-Identifier: GPL-3.0-or-later */
/* rule.c -- describe the rule of a profile, and say why nothing is cold.  */
#include "tools/explain/rule.h"
#include "profile/classify/budget.h"
#include "profile/classify/labels.h"
#include "tools/explain/fix-its.h"
#include "tools/explain/reasons.h"
#include <inttypes.h>

/* How near the contexts with complete stacks come to being cold.  */
struct nearest
{
  /* Whether there is such a context.  */
  bool any;
  /* Whether one lives long enough for the budget rule.  */
  bool long_lived;
  /* The smallest budget at which one is cold, or UINT64_MAX.  */
  uint64_t least_budget;
  /* The lowest mean access density.  */
  double least_density;
  /* Whether one is under the density threshold.  */
  bool rarely_accessed;
  /* The longest mean lifetime of those that are.  */
  double longest_lifetime;
};

char *
describe_rule (const struct profile_view *view)
{
  const struct mp_value *rule = view->rule;
  if (mp_rule_is_threshold (rule, view->totals))
    return xasprintf (
        "threshold: under %s accesses per byte and second, for at least %s s",
        rule[MP_RULE_COLD_DENSITY].text, rule[MP_RULE_COLD_LIFETIME].text);
  bool groups = mp_rule_is_groups (rule, view->totals);
  char *name = groups ? xasprintf ("groups (allocation sites: %" PRIu32
                                   ", marked calls: %" PRIu32 ")",
                                   mp_profile_count (view->profile, MP_RULES),
                                   mp_profile_count (view->profile, MP_MARKS))
                      : xstrdup ("budget");
  char *text
      = groups && view->has_steady_state
            ? xasprintf ("%s: at most %d%% of a cold group is in use in the "
                         "steady state, and %d%% of a mostly idle one",
                         name, MP_MAX_COLD_USE_PERCENT,
                         MP_MAX_MOSTLY_IDLE_USE_PERCENT)
            : xasprintf ("%s: cold allocations get %.2f%% of the accesses, "
                         "not counting initialization; the limit is %s%%",
                         name, percent (view->cold.charged, view->all.charged),
                         rule[MP_RULE_COLD_BUDGET].text);
  free (name);
  return text;
}

/* Return how near the contexts of VIEW come to being cold.  */

static struct nearest
find_nearest (const struct profile_view *view)
{
  const struct mp_value *limit = &view->rule[MP_RULE_COLD_DENSITY];
  struct nearest nearest = { .least_budget = UINT64_MAX };
  for (uint32_t i = 0; i < mp_profile_count (view->profile, MP_CONTEXTS); i++)
    {
      struct mp_context context = mp_profile_context (view->profile, i);
      double density = mean_density (&context);
      if ((context.flags & MP_CONTEXT_PARTIAL) || !context.counters[MP_COUNT])
        continue;
      if (!nearest.any || density < nearest.least_density)
        nearest.least_density = density;
      nearest.any = true;
      nearest.long_lived |= mp_share_of_run (&context) >= MP_MIN_SHARE_OF_RUN;
      if (context.budget_needed < nearest.least_budget)
        nearest.least_budget = context.budget_needed;
      if (density >= decimal_value (limit))
        continue;
      nearest.rarely_accessed = true;
      if (mean_lifetime (&context) > nearest.longest_lifetime)
        nearest.longest_lifetime = mean_lifetime (&context);
    }
  return nearest;
}

/* Do the work of explain_no_cold for VIEW under the threshold rule, given
   NEAREST.  */

static char *
explain_threshold (const struct profile_view *view,
                   const struct nearest *nearest)
{
  const char *otherwise
      = view->totals->llvm_runs
            ? ""
            : " Or use --classify=budget, which is relative to the run.";
  if (nearest->rarely_accessed && nearest->longest_lifetime < 0.002)
    return xasprintf ("the allocations that are rarely accessed are freed "
                      "within 2 ms. Train for longer, with an input for which "
                      "the program keeps data.%s",
                      otherwise);
  if (nearest->rarely_accessed)
    {
      char *option = lifetime_option (nearest->longest_lifetime);
      char *text = xasprintf (
          "the allocations that are rarely accessed live for at most %.3f s, "
          "and the rule asks for %s s. Train for longer, or give %s.%s",
          nearest->longest_lifetime, view->rule[MP_RULE_COLD_LIFETIME].text,
          option, otherwise);
      free (option);
      return text;
    }
  return xasprintf ("every context has at least %.2f accesses per byte and "
                    "second, and the rule asks for under %s. "
                    "Train for longer, or give "
                    "--lifetime-access-density-cold-threshold=%.2f.%s",
                    nearest->least_density,
                    view->rule[MP_RULE_COLD_DENSITY].text,
                    nearest->least_density + 0.01, otherwise);
}

/* Likewise under the groups rule, for a VIEW with a steady state.  */

static char *
explain_live_heap (const struct profile_view *view)
{
  uint64_t live[MP_HEAP_REASONS] = { 0 };
  enum mp_heap_reason most = MP_WHY_SHORT_LIVED;
  for (uint32_t i = 0; i < view->all.contexts; i++)
    {
      struct mp_context context = mp_profile_context (view->profile, i);
      live[context.reason] = mp_saturating_add (
          live[context.reason], mp_steady_bytes (view->totals, &context));
      if (live[context.reason] > live[most])
        most = context.reason;
    }
  if (!live[most])
    return xstrdup ("no allocation is live in the steady state. Train with an "
                    "input for which the program keeps data.");
  return xasprintf (
      "%.0f%% of the live heap has the same reason. %s%s",
      percent (live[most], view->all.live), describe_reason (most),
      most == MP_WHY_IN_USE || most == MP_WHY_SHORT_LIVED
          ? " If the program stops using some data after loading "
            "it, train for longer after that point."
          : "");
}

char *
explain_no_cold (const struct profile_view *view)
{
  struct nearest nearest = find_nearest (view);
  if (!nearest.any)
    return xstrdup (
        "no allocation has a complete stack in code that was built "
        "with the plugin. Build the files that allocate "
        "with 'memprof flags --generate', and raise max_depth if "
        "stacks end in <cut>.");
  if (mp_rule_is_threshold (view->rule, view->totals))
    return explain_threshold (view, &nearest);
  if (mp_rule_is_groups (view->rule, view->totals) && view->has_steady_state)
    return explain_live_heap (view);
  if (mp_rule_is_groups (view->rule, view->totals)
      && nearest.least_budget
             <= mp_default_budget (view->totals->charged_accesses))
    return xstrdup ("some contexts are rarely accessed, but no marked calls "
                    "tell them from the others at their allocation sites. "
                    "Raise max_depth if stacks end in <cut>, or give "
                    "--classify=budget.");
  if (nearest.least_budget != UINT64_MAX)
    {
      double needed
          = percent (nearest.least_budget, view->totals->charged_accesses);
      return xasprintf ("the least accessed long-lived context takes %.2f%% "
                        "of the accesses, which is over the budget. "
                        "Train for longer after the data is loaded, or give "
                        "--cold-budget=%.2f.",
                        needed, budget_for (view, nearest.least_budget));
    }
  if (nearest.long_lived)
    return xstrdup ("all long-lived data is accessed about as often as the "
                    "rest of the heap, so a cold heap would gain nothing. "
                    "If the program stops using some data after loading it, "
                    "train for longer after that point.");
  return xstrdup ("no context's allocations live for a quarter of the run, so "
                  "none of them would share pages with hot data for long. "
                  "Train with an input for which the program keeps data.");
}
