/* SPDX-License-Identifier: GPL-3.0-or-later */
/* rule.c -- describe the rule of a profile, and say why nothing is cold.  */
#include "tools/explain/rule.h"
#include "profile/classify/labels.h"
#include "tools/explain/fix-its.h"
#include "tools/explain/reasons.h"
#include <inttypes.h>

/* How near the contexts with complete stacks come to being cold.  */
struct nearest
{
  /* Whether there is such a context.  */
  bool any;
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
  if (view->selected == MP_THRESHOLD_RULE)
    return xasprintf (
        "threshold: under %s accesses per byte and second, for at least %s s",
        rule[MP_RULE_COLD_DENSITY].text, rule[MP_RULE_COLD_LIFETIME].text);
  bool groups = view->selected == MP_GROUPS_RULE;
  char *name = groups ? xasprintf ("groups (allocation sites: %" PRIu32
                                   ", marked calls: %" PRIu32 ")",
                                   mp_profile_count (view->profile, MP_RULES),
                                   mp_profile_count (view->profile, MP_MARKS))
                      : xstrdup ("budget");
  char *text
      = !view->has_steady_state ? xasprintf (
            "%s: cold data lives long and is rarely accessed", name)
        : groups
            ? xasprintf ("%s: at most %d%% of a cold group is in use in the "
                         "steady state, and %d%% of a mostly idle one",
                         name, MP_MAX_COLD_USE_PERCENT,
                         MP_MAX_MOSTLY_IDLE_USE_PERCENT)
            : xasprintf ("%s: at most %d%% of a cold context is in use in the "
                         "steady state",
                         name, MP_MAX_COLD_USE_PERCENT);
  free (name);
  if (groups && !rule[MP_RULE_COLD_BUDGET].given)
    return text;
  return reconcat (text, text, "; the limit is ",
                   rule[MP_RULE_COLD_BUDGET].text, "% of the accesses", NULL);
}

/* Return how near the contexts of VIEW come to being cold.  */

static struct nearest
find_nearest (const struct profile_view *view)
{
  const struct mp_value *limit = &view->rule[MP_RULE_COLD_DENSITY];
  struct nearest nearest = { 0 };
  for (uint32_t i = 0; i < mp_profile_count (view->profile, MP_CONTEXTS); i++)
    {
      struct mp_context context = mp_profile_context (view->profile, i);
      double density = mean_density (&context);
      if ((context.flags & MP_CONTEXT_PARTIAL) || !context.counters[MP_COUNT])
        continue;
      if (!nearest.any || density < nearest.least_density)
        nearest.least_density = density;
      nearest.any = true;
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
            : " Or use the default rule, which is relative to the run.";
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
          "and the rule asks for %s s. Train for longer, or give %s.%s%s",
          nearest->longest_lifetime, view->rule[MP_RULE_COLD_LIFETIME].text,
          option, where_options_go (view), otherwise);
      free (option);
      return text;
    }
  return xasprintf (
      "every context has at least %.2f accesses per byte and "
      "second, and the rule asks for under %s. "
      "Train for longer, or give "
      "--lifetime-access-density-cold-threshold=%.2f.%s%s",
      nearest->least_density, view->rule[MP_RULE_COLD_DENSITY].text,
      nearest->least_density + 0.01, where_options_go (view), otherwise);
}

/* Likewise under a rule that goes by the labels.  */

static char *
explain_labels (const struct profile_view *view)
{
  uint64_t bytes[MP_HEAP_REASONS] = { 0 };
  uint64_t least_budget = UINT64_MAX;
  enum mp_heap_reason most = MP_WHY_SHORT_LIVED;
  for (uint32_t i = 0; i < view->all.contexts; i++)
    {
      struct mp_context context = mp_profile_context (view->profile, i);
      bytes[context.reason] = mp_saturating_add (
          bytes[context.reason], view->has_steady_state
                                     ? mp_steady_bytes (view->totals, &context)
                                     : context.counters[MP_BYTES]);
      if (bytes[context.reason] > bytes[most])
        most = context.reason;
      if (context.reason == MP_WHY_OVER_BUDGET
          && context.budget_needed < least_budget)
        least_budget = context.budget_needed;
    }
  if (least_budget != UINT64_MAX)
    return xasprintf (
        "the least accessed idle data takes %.2f%% of the "
        "accesses, which is over the budget. Train for longer "
        "after the data is loaded, or give --cold-budget=%.2f.%s",
        percent (least_budget, view->totals->charged_accesses),
        budget_for (view, least_budget), where_options_go (view));
  if (!bytes[most])
    return xstrdup ("no allocation is live in the steady state. Train with an "
                    "input for which the program keeps data.");
  return xasprintf ("%.0f%% of the %s has the same reason. %s%s",
                    percent (bytes[most], view->has_steady_state
                                              ? view->all.live
                                              : view->all.counters[MP_BYTES]),
                    view->has_steady_state ? "live heap" : "heap",
                    describe_reason (most),
                    most == MP_WHY_IN_USE || most == MP_WHY_SHORT_LIVED
                        ? " If the program stops using some data after "
                          "loading it, train for longer after that point."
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
  return view->selected == MP_THRESHOLD_RULE
             ? explain_threshold (view, &nearest)
             : explain_labels (view);
}
