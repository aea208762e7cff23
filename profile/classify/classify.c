/* SPDX-License-Identifier: GPL-3.0-or-later */
/* classify.c -- decide whether a context is cold.  Every comparison is exact,
   so that an answer never depends on rounding or overflow.  */
#include "profile/classify/classify.h"
#include <gmp.h>

/* The units of the counters, and the choices of "classify".  */
enum
{
  DENSITY_SCALE = 100,
  MS_PER_SECOND = 1000,
  PERCENT = 100
};
enum
{
  BUDGET_RULE,
  THRESHOLD_RULE,
  GROUPS_RULE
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

bool
mp_rule_is_threshold (const struct mp_value *rule,
                      const struct mp_totals *totals)
{
  return rule[MP_RULE_CLASSIFY].given
             ? rule[MP_RULE_CLASSIFY].number == THRESHOLD_RULE
             : has_threshold (rule) || (totals && totals->llvm_runs);
}

bool
mp_rule_is_groups (const struct mp_value *rule, const struct mp_totals *totals)
{
  if (rule[MP_RULE_CLASSIFY].given)
    return rule[MP_RULE_CLASSIFY].number == GROUPS_RULE;
  return totals && totals->has_rule && !rule[MP_RULE_COLD_BUDGET].given
         && !has_threshold (rule) && !rule[MP_RULE_USE_HOT].number;
}

/* Do the work of mp_rule_conflict for RULE, which is the groups rule, and
   TOTALS.  */

static const char *
groups_conflict (const struct mp_value *rule, const struct mp_totals *totals)
{
  if (rule[MP_RULE_COLD_BUDGET].given || has_threshold (rule)
      || rule[MP_RULE_USE_HOT].number)
    return "cold-budget, the cold thresholds and use-hot-hints do not apply "
           "to classify=groups; drop one of them";
  if (totals && totals->llvm_runs)
    return "LLVM's formats lack what the groups rule needs; drop "
           "classify=groups, or profile with GCC";
  if (totals && !totals->has_rule)
    return "the profile is too old to have a groups rule; merge it again with "
           "'memprof merge', or drop classify=groups";
  return NULL;
}

const char *
mp_rule_conflict (const struct mp_value *rule, const struct mp_totals *totals)
{
  if (mp_rule_is_groups (rule, totals))
    return groups_conflict (rule, totals);
  bool threshold = mp_rule_is_threshold (rule, totals);
  if (totals && totals->llvm_runs
      && (!threshold || rule[MP_RULE_COLD_BUDGET].given))
    return "LLVM's formats lack what the budget rule needs; give "
           "ave-lifetime-cold-threshold instead, or profile with GCC";
  if (!threshold && has_threshold (rule))
    return "a cold threshold does not apply to classify=budget; drop one of "
           "them";
  if (threshold && rule[MP_RULE_COLD_BUDGET].given)
    return "cold-budget does not apply to the threshold rule; drop one of "
           "them";
  return NULL;
}

/* Return whether RULE finds CONTEXT cold, in a profile with TOTALS.  */

static bool
is_cold (const struct mp_value *rule, const struct mp_totals *totals,
         const struct mp_context *context)
{
  const uint64_t *counters = context->counters;
  if (mp_rule_is_threshold (rule, totals))
    return compare (counters[MP_DENSITY], 1, &rule[MP_RULE_COLD_DENSITY],
                    counters[MP_COUNT], DENSITY_SCALE)
               < 0
           && compare (counters[MP_LIFETIME_MS], 1,
                       &rule[MP_RULE_COLD_LIFETIME], counters[MP_COUNT],
                       MS_PER_SECOND)
                  >= 0;
  return context->budget_needed != UINT64_MAX
         && !mp_exceeds_percentage (context->budget_needed,
                                    totals->charged_accesses,
                                    &rule[MP_RULE_COLD_BUDGET]);
}

enum mp_type
mp_classify (const struct mp_value *rule, const struct mp_totals *totals,
             const struct mp_context *context)
{
  const uint64_t *counters = context->counters;
  if (mp_rule_is_groups (rule, totals))
    return context->heap == MP_COLD_HEAP ? MP_COLD : MP_NOTCOLD;
  if (!counters[MP_COUNT])
    return MP_NOTCOLD;
  if (!(context->flags & MP_CONTEXT_PARTIAL)
      && is_cold (rule, totals, context))
    return MP_COLD;
  if (rule[MP_RULE_USE_HOT].number
      && compare (counters[MP_DENSITY], 1, &rule[MP_RULE_HOT_DENSITY],
                  counters[MP_COUNT], DENSITY_SCALE)
             > 0)
    return MP_HOT;
  return MP_NOTCOLD;
}

const char *
mp_type_name (enum mp_type type)
{
  static const char *const names[MP_TYPES]
      = { "notcold", "cold", "hot", "ambiguous" };
  return names[type];
}
