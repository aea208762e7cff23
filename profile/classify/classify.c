/* SPDX-License-Identifier: GPL-3.0-or-later */
/* classify.c -- apply a rule to a profile.  The comparisons with LLVM's
   thresholds are exact, so that an answer never depends on rounding or
   overflow.  */

#include "profile/classify/classify.h"
#include "profile/classify/labels.h"
#include "profile/indexed/lookup.h"
#include <gmp.h>

/* The units of the counters.  */
enum
{
  DENSITY_SCALE = 100,
  MS_PER_SECOND = 1000,
  PERCENT = 100
};

const struct mp_option mp_rule_options[MP_RULE_OPTIONS] = {
#define MP_OPTION(name, ...) { __VA_ARGS__ },
#include "profile/classify/options.def"
#undef MP_OPTION
};

/* Set PRODUCT to A * B * C.  */

static void
multiply (mp_limb_t product[3], uint64_t a, uint64_t b, uint64_t c)
{
  _Static_assert(GMP_NUMB_BITS == 64, "a counter must fit a limb");
  product[0] = a;
  product[1] = mpn_mul_1 (product, product, 1, b);
  product[2] = mpn_mul_1 (product, product, 2, c);
}

/* Compare A * A_SCALE with LIMIT * B * B_SCALE, as strcmp does.  */

static int
compare (uint64_t a, uint64_t a_scale, const struct mp_value *limit,
         uint64_t b, uint64_t b_scale)
{
  mp_limb_t left[3];
  mp_limb_t right[3];
  multiply (left, a, a_scale, limit->denominator);
  multiply (right, b, b_scale, limit->number);
  return mpn_cmp (left, right, 3);
}

bool
mp_exceeds_percentage (uint64_t part, uint64_t whole,
                       const struct mp_value *limit)
{
  return compare (part, PERCENT, limit, whole, 1) > 0;
}

/* Return whether the user set a cold threshold in RULE.  */

static bool
has_threshold (const struct mp_value *rule)
{
  return rule[MP_RULE_COLD_DENSITY].given || rule[MP_RULE_COLD_LIFETIME].given;
}

enum mp_rule
mp_selected_rule (const struct mp_value *rule, const struct mp_totals *totals)
{
  if (rule[MP_RULE_CLASSIFY].given)
    return rule[MP_RULE_CLASSIFY].number;
  if (has_threshold (rule) || (totals && totals->llvm_runs))
    return MP_THRESHOLD_RULE;
  return rule[MP_RULE_USE_HOT].number ? MP_BUDGET_RULE : MP_GROUPS_RULE;
}

const char *
mp_rule_conflict (const struct mp_value *rule, const struct mp_totals *totals)
{
  enum mp_rule selected = mp_selected_rule (rule, totals);
  if (totals && totals->llvm_runs
      && (selected != MP_THRESHOLD_RULE || rule[MP_RULE_COLD_BUDGET].given))
    return "LLVM's formats lack what the groups and budget rules need; give "
           "ave-lifetime-cold-threshold instead, or profile with GCC";
  if (selected == MP_THRESHOLD_RULE)
    return rule[MP_RULE_COLD_BUDGET].given
               ? "cold-budget does not apply to the threshold rule; drop one "
                 "of them"
               : NULL;
  if (has_threshold (rule))
    return "a cold threshold applies only to classify=threshold; drop one of "
           "them";
  return selected == MP_GROUPS_RULE && rule[MP_RULE_USE_HOT].number
             ? "use-hot-hints does not apply to classify=groups; drop one of "
               "them"
             : NULL;
}

double
mp_budget_share (const struct mp_value *budget)
{
  return (double) budget->number / (double) budget->denominator / PERCENT;
}

/* Apply the threshold rule with the options RULE to the COUNT CONTEXTS.  One
   with a partial stack may combine many real ones, so it is never cold.  */

static void
apply_thresholds (const struct mp_value *rule, struct mp_context *contexts,
                  uint32_t count)
{
  for (uint32_t i = 0; i < count; i++)
    {
      const uint64_t *counters = contexts[i].counters;
      bool cold
          = counters[MP_COUNT] && !(contexts[i].flags & MP_CONTEXT_PARTIAL)
            && compare (counters[MP_DENSITY], 1, &rule[MP_RULE_COLD_DENSITY],
                        counters[MP_COUNT], DENSITY_SCALE)
                   < 0
            && compare (counters[MP_LIFETIME_MS], 1,
                        &rule[MP_RULE_COLD_LIFETIME], counters[MP_COUNT],
                        MS_PER_SECOND)
                   >= 0;
      contexts[i].heap = cold ? MP_COLD_HEAP : MP_DEFAULT_HEAP;
    }
}

/* Apply the budget rule to the COUNT labelled CONTEXTS of WHOLE.  */

static void
apply_budget_to_contexts (const struct mp_whole_heap *whole,
                          struct mp_context *contexts, uint32_t count)
{
  struct mp_usage *usages = XNEWVEC (struct mp_usage, count);
  for (uint32_t i = 0; i < count; i++)
    usages[i] = mp_context_usage (&contexts[i], whole);
  uint64_t *needed = mp_budgets_needed (usages, count, whole);
  for (uint32_t i = 0; i < count; i++)
    {
      contexts[i].heap
          = needed[i] <= whole->budget ? MP_COLD_HEAP : MP_DEFAULT_HEAP;
      contexts[i].budget_needed = needed[i];
      if (needed[i] > whole->budget && needed[i] != UINT64_MAX)
        contexts[i].reason = MP_WHY_OVER_BUDGET;
    }
  free (needed);
  free (usages);
}

/* Spend the budget of WHOLE anew on the groups of PROFILE that the merge found
   cold.  Update copies of its labelled CONTEXTS, its NODES and its TOTALS.  */

static void
apply_budget_to_groups (const struct mp_whole_heap *whole,
                        struct mp_profile *profile,
                        struct mp_context *contexts,
                        struct mp_rule_node *nodes, struct mp_totals *totals)
{
  uint32_t count = mp_profile_count (profile, MP_CONTEXTS);
  uint32_t node_count = mp_profile_count (profile, MP_RULE_NODES);
  uint32_t *leaves = XNEWVEC (uint32_t, count);
  struct mp_usage *usages = XCNEWVEC (struct mp_usage, node_count);
  mp_indices marks = { 0 };
  for (uint32_t i = 0; i < count; i++)
    {
      struct mp_context merged = mp_profile_context (profile, i);
      struct mp_usage usage = mp_context_usage (&contexts[i], whole);
      leaves[i]
          = merged.heap == MP_COLD_HEAP || merged.reason == MP_WHY_OVER_BUDGET
                ? mp_find_leaf (profile, merged.stack, &marks)
                : MP_NONE;
      if (leaves[i] == MP_NONE)
        contexts[i].reason = merged.reason;
      else
        mp_add_usage (&usages[leaves[i]], &usage);
    }

  uint64_t *needed = mp_budgets_needed (usages, node_count, whole);
  for (uint32_t i = 0; i < node_count; i++)
    if (needed[i] <= whole->budget
        || (needed[i] != UINT64_MAX && nodes[i].heap == MP_COLD_HEAP))
      {
        nodes[i].heap = needed[i] <= whole->budget ? MP_COLD_HEAP
                        : mp_group_is_mostly_idle (&usages[i], whole)
                            ? MP_MOSTLY_IDLE_HEAP
                            : MP_DEFAULT_HEAP;
        nodes[i].bytes = 0;
      }
    else
      usages[i].bytes = 0;
  for (uint32_t i = 0; i < count; i++)
    {
      struct mp_context *context = &contexts[i];
      if (leaves[i] == MP_NONE)
        continue;
      struct mp_rule_node *leaf = &nodes[leaves[i]];
      context->budget_needed = needed[leaves[i]];
      context->reason = leaf->heap != MP_COLD_HEAP       ? MP_WHY_OVER_BUDGET
                        : context->reason == MP_WHY_IDLE ? MP_WHY_IDLE
                                                         : MP_WHY_WITH_GROUP;
      if (!usages[leaves[i]].bytes)
        continue;
      context->heap = leaf->heap;
      if (leaf->heap != MP_DEFAULT_HEAP)
        leaf->bytes
            = mp_saturating_add (leaf->bytes, context->counters[MP_BYTES]);
      totals->has_regions |= (context->flags & MP_CONTEXT_IN_CALLEE) != 0;
    }
  MP_RELEASE (marks);
  free (needed);
  free (usages);
  free (leaves);
}

void
mp_apply_rule (struct mp_profile *profile, const struct mp_value *rule)
{
  struct mp_totals totals = *mp_profile_totals (profile);
  enum mp_rule selected = mp_selected_rule (rule, &totals);
  if (selected == MP_GROUPS_RULE && !rule[MP_RULE_COLD_BUDGET].given)
    return;
  uint32_t count = mp_profile_count (profile, MP_CONTEXTS);
  struct mp_context *contexts = XNEWVEC (struct mp_context, count);
  struct mp_rule_node *nodes = XNEWVEC (
      struct mp_rule_node, mp_profile_count (profile, MP_RULE_NODES));
  for (uint32_t i = 0; i < count; i++)
    {
      contexts[i] = mp_profile_context (profile, i);
      /* The other rules go by what the profiler saw.  */
      if (selected != MP_GROUPS_RULE)
        contexts[i].flags &= ~MP_CONTEXT_UNSEEN;
    }

  for (uint32_t i = 0; i < mp_profile_count (profile, MP_RULE_NODES); i++)
    nodes[i] = mp_profile_rule_node (profile, i);

  if (selected == MP_THRESHOLD_RULE)
    apply_thresholds (rule, contexts, count);
  else
    {
      struct mp_whole_heap whole
          = mp_label_contexts (contexts, count, &totals,
                               mp_budget_share (&rule[MP_RULE_COLD_BUDGET]));
      totals.charged_accesses = whole.usage.accesses;
      if (selected == MP_BUDGET_RULE)
        apply_budget_to_contexts (&whole, contexts, count);
      else
        apply_budget_to_groups (&whole, profile, contexts, nodes, &totals);
    }
  mp_profile_amend (profile, &totals, contexts, nodes);
}

enum mp_type
mp_classify (const struct mp_value *rule, const struct mp_context *context)
{
  const uint64_t *counters = context->counters;
  if (context->heap == MP_COLD_HEAP)
    return MP_COLD;
  return rule[MP_RULE_USE_HOT].number && counters[MP_COUNT]
                 && compare (counters[MP_DENSITY], 1,
                             &rule[MP_RULE_HOT_DENSITY], counters[MP_COUNT],
                             DENSITY_SCALE)
                        > 0
             ? MP_HOT
             : MP_NOTCOLD;
}

const char *
mp_type_name (enum mp_type type)
{
  static const char *const names[MP_TYPES]
      = { "notcold", "cold", "hot", "ambiguous" };
  return names[type];
}

struct mp_heap_name
mp_heap_name (uint32_t heap)
{
  struct mp_heap_name name;
  if (heap >= MP_FIRST_POOL && heap != MP_MOSTLY_IDLE_HEAP)
    snprintf (name.text, sizeof name.text, "pool %u", heap - MP_FIRST_POOL);
  else
    snprintf (name.text, sizeof name.text, "%s",
              heap == MP_DEFAULT_HEAP ? "default"
              : heap == MP_COLD_HEAP  ? "cold"
                                      : "mostly idle");
  return name;
}
