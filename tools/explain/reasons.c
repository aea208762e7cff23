/* SPDX-License-Identifier: GPL-3.0-or-later */
/* reasons.c -- say why a context gets its heap, and what would change that. */
#include "tools/explain/reasons.h"
#include "profile/classify/budget.h"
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
  if (mp_rule_is_groups (rule, view->totals))
    return xasprintf ("groups (allocation sites: %" PRIu32
                      ", marked calls: %" PRIu32
                      "): cold allocations get %.2f%% of the accesses, not "
                      "counting initialization; the limit is %s%%",
                      mp_profile_count (view->profile, MP_RULES),
                      mp_profile_count (view->profile, MP_MARKS),
                      percent (view->cold.charged, view->all.charged),
                      rule[MP_RULE_COLD_BUDGET].text);
  return xasprintf ("budget: cold allocations get %.2f%% of the accesses, not "
                    "counting initialization; the limit is %s%%",
                    percent (view->cold.charged, view->all.charged),
                    rule[MP_RULE_COLD_BUDGET].text);
}

/* Return the option that makes a mean lifetime of SECONDS enough.  The caller
   frees it.  */

static char *
lifetime_option (double seconds)
{
  /* The next run may be a little shorter.  */
  uint64_t ms = (uint64_t) (seconds * 900);
  return ms ? xasprintf ("--ave-lifetime-cold-threshold=%.3f",
                         (double) ms / 1000)
            : xstrdup ("--ave-lifetime-cold-threshold=0");
}

/* Return the smallest cold-budget, in hundredths, that allows the ACCESSES
   in VIEW.  */

static double
budget_for (const struct profile_view *view, uint64_t accesses)
{
  double needed = percent (accesses, view->totals->charged_accesses);
  return needed < 99.99 ? (double) (uint64_t) (100 * needed + 1) / 100 : 100;
}

/* Do the work of explain_heap under the threshold rule, for CONTEXT of VIEW,
   which is not cold.  */

static char *
explain_thresholds (const struct profile_view *view,
                    const struct mp_context *context)
{
  double density = mean_density (context);
  bool dense = density >= decimal_value (&view->rule[MP_RULE_COLD_DENSITY]);
  bool brief = mean_lifetime (context)
               < decimal_value (&view->rule[MP_RULE_COLD_LIFETIME]);
  char *lifetime = lifetime_option (mean_lifetime (context));
  char *text = dense ? xasprintf (
                   "It is accessed too often%s. It is cold with "
                   "--lifetime-access-density-cold-threshold=%.2f%s%s.",
                   brief ? ", and is freed too soon" : "", density + 0.01,
                   brief ? " " : "", brief ? lifetime : "")
                     : xasprintf ("It is freed too soon. It is cold with %s.",
                                  lifetime);
  free (lifetime);
  return text;
}

/* Likewise under the budget rule.  */

static char *
explain_budget (const struct profile_view *view,
                const struct mp_context *context)
{
  if (context->budget_needed != UINT64_MAX)
    return xasprintf ("Its accesses do not fit the budget. It is cold with "
                      "--cold-budget=%.2f.",
                      budget_for (view, context->budget_needed));
  return xstrdup (mp_share_of_run (context) < MP_MIN_SHARE_OF_RUN
                      ? "It lives for under a quarter of the run."
                      : "It is accessed nearly as often as the heap as a "
                        "whole, or more.");
}

char *
explain_heap (const struct profile_view *view, const struct row *row)
{
  struct mp_context context = mp_profile_context (view->profile, row->context);
  if (row->type == MP_COLD)
    return xstrdup ("It lives long and is rarely accessed.");
  if (context.flags & MP_CONTEXT_PARTIAL)
    return xstrdup ("Its stack is incomplete. Build its callers with the "
                    "plugin, or raise max_depth if it ends in <cut>.");
  if (!context.counters[MP_COUNT])
    return xstrdup ("The profile counts no allocations for it.");
  return mp_rule_is_threshold (view->rule, view->totals)
             ? explain_thresholds (view, &context)
             : explain_budget (view, &context);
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
