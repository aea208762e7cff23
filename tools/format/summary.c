/* SPDX-License-Identifier: GPL-3.0-or-later */
/* summary.c -- summarize a profile in prose.  */
#include "tools/format/summary.h"
#include "profile/classify/budget.h"
#include "tools/support/terminal.h"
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
      if (density * (double) limit->denominator >= (double) limit->number)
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
  if (nearest->rarely_accessed)
    return xasprintf (
        "the allocations that are rarely accessed live for at most %.3f s, "
        "and the "
        "rule asks for %s s. "
        "Train for longer, or give --ave-lifetime-cold-threshold=%.3f.%s",
        nearest->longest_lifetime, view->rule[MP_RULE_COLD_LIFETIME].text,
        (double) (uint64_t) (nearest->longest_lifetime * 900) / 1000,
        otherwise);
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
                        needed, needed < 99.99 ? needed + 0.01 : 100);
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

/* Print the command to run next after VIEW, on one line so that it can be
   copied.  */

static void
print_next_command (const struct profile_view *view)
{
  char *path = shell_quote (view->path);
  bool hinted = view->all.counters[MP_HINTED_BYTES];
  if (hinted)
    printf ("Next:  memprof audit %s", path);
  else if (view->cold.contexts)
    printf ("Next:  g++ -O2 -flto $(memprof flags --use=%s)", path);
  else
    printf ("Next:  memprof report -o report.html %s", path);
  for (int i = 0; i < MP_RULE_OPTIONS; i++)
    if (view->rule[i].given)
      printf (" %s%s%s%s",
              hinted || !view->cold.contexts ? "--" : "-fplugin-arg-memprof-",
              mp_rule_options[i].key, view->rule[i].text ? "=" : "",
              view->rule[i].text ? view->rule[i].text : "");
  puts (!hinted && view->cold.contexts ? " ..." : "");
  free (path);
}

void
print_summary (const struct profile_view *view)
{
  const uint64_t *all = view->all.counters;
  const uint64_t *cold = view->cold.counters;
  if (view->totals->llvm_runs)
    print_paragraph ("Runs:",
                     "%" PRIu64
                     ", in LLVM's formats, which do not record the run time",
                     view->totals->runs);
  else
    print_paragraph ("Runs:", "%" PRIu64 ", taking %.2f s", view->totals->runs,
                     (double) view->totals->run_ms / 1000);
  print_paragraph (
      "Heap:", "%" PRIu64 " contexts, %" PRIu64 " bytes, %" PRIu64 " accesses",
      view->all.contexts, all[MP_BYTES], all[MP_ACCESSES]);
  print_paragraph ("Cold:",
                   "%" PRIu64 " contexts, %" PRIu64 " bytes (%.1f%%), %" PRIu64
                   " accesses (%.2f%%)",
                   view->cold.contexts, cold[MP_BYTES],
                   percent (cold[MP_BYTES], all[MP_BYTES]), cold[MP_ACCESSES],
                   percent (cold[MP_ACCESSES], all[MP_ACCESSES]));
  char *text = describe_rule (view);
  print_paragraph ("Rule:", "%s", text);
  free (text);
  if (!view->cold.contexts)
    {
      text = explain_no_cold (view);
      print_paragraph ("Why:", "Nothing is cold: %s", text);
      free (text);
    }
  print_next_command (view);
}
