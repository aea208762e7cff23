/* SPDX-License-Identifier: GPL-3.0-or-later */
/* classify.c -- the budget and threshold rules, and the options that control
   them.  */
#include "profile/classify/classify.h"
#include "profile/merge/merge.h"
#include "testsuite/unit/unit.h"

static struct mp_value rule[MP_RULE_OPTIONS];

/* Set KEY of the rule to TEXT.  Return whether that is accepted.  */

static bool
set (const char *key, const char *text)
{
  char *message
      = mp_option_set (mp_rule_options, MP_RULE_OPTIONS, rule, "", key, text);
  bool accepted = !message;
  free (message);
  return accepted;
}

/* Make the rule the default one, but with KEY set to TEXT.  */

static void
start_rule (const char *key, const char *text)
{
  mp_option_defaults (mp_rule_options, MP_RULE_OPTIONS, rule);
  assert_true (set (key, text));
}

/* Return a mask of those among the COUNT CONTEXTS that the rule gives
   TYPE.  */

static unsigned
contexts_of_type (struct mp_context *contexts, size_t count, enum mp_type type)
{
  struct mp_merger merger;
  mp_merger_init (&merger);
  uint32_t function = mp_merge_function (
      &merger, &(struct mp_function){ 100, "f", "", 0, "" });
  for (size_t i = 0; i < count; i++)
    {
      uint32_t frame = mp_merge_frame (
          &merger, &(struct mp_frame){ function, (int32_t) i, 0, 0, "" });
      uint32_t caller
          = contexts[i].flags & MP_CONTEXT_PARTIAL
                ? mp_merge_stack (&merger, MP_FRAME_TRUNCATED, MP_NONE, false)
                : MP_NONE;
      contexts[i].stack = mp_merge_stack (&merger, frame, caller, false);
      mp_merge_context (&merger, &contexts[i]);
    }
  struct mp_profile *profile = open_merged (&merger);
  mp_apply_rule (profile, rule);
  unsigned mask = 0;
  for (uint32_t i = 0; i < count; i++)
    {
      struct mp_context context = mp_profile_context (profile, i);
      mask |= (mp_classify (rule, &context) == type) << i;
    }
  mp_profile_close (profile);
  return mask;
}

/* Return the type of COUNT allocations with a total DENSITY and LIFETIME.  */

static enum mp_type
type_of (uint64_t count, uint64_t density, uint64_t lifetime)
{
  struct mp_context context = { .counters = { [MP_COUNT] = count,
                                              [MP_DENSITY] = density,
                                              [MP_LIFETIME_MS] = lifetime } };
  return contexts_of_type (&context, 1, MP_COLD)  ? MP_COLD
         : contexts_of_type (&context, 1, MP_HOT) ? MP_HOT
                                                  : MP_NOTCOLD;
}

TEST (both_sides_of_both_thresholds)
{
  start_rule ("classify", "threshold");
  assert_int_equal (type_of (1, 4, 200000), MP_COLD);
  assert_int_equal (type_of (1, 5, 200000), MP_NOTCOLD);
  assert_int_equal (type_of (1, 4, 199999), MP_NOTCOLD);
  assert_int_equal (type_of (3, 14, 600000), MP_COLD);
  assert_int_equal (type_of (3, 15, 600000), MP_NOTCOLD);
  assert_int_equal (type_of (3, 14, 599999), MP_NOTCOLD);
  assert_int_equal (type_of (0, 0, 600000), MP_NOTCOLD);
}

TEST (huge_counters_compare_exactly)
{
  const uint64_t count = UINT64_MAX / 200000;
  start_rule ("classify", "threshold");
  assert_int_equal (type_of (count, 5 * count - 1, 200000 * count), MP_COLD);
  assert_int_equal (type_of (count, 5 * count, 200000 * count), MP_NOTCOLD);
  assert_int_equal (type_of (count + 1, 0, UINT64_MAX), MP_NOTCOLD);
}

TEST (hot_is_opt_in)
{
  start_rule ("classify", "threshold");
  assert_int_equal (type_of (1, 100001, 0), MP_NOTCOLD);
  assert_true (set ("use-hot-hints", NULL));
  assert_int_equal (type_of (1, 100001, 0), MP_HOT);
  assert_int_equal (type_of (1, 100000, 0), MP_NOTCOLD);
  assert_int_equal (type_of (0, 100001, 0), MP_NOTCOLD);
}

TEST (a_threshold_selects_its_rule)
{
  start_rule ("ave-lifetime-cold-threshold", "0.5");
  assert_null (mp_rule_conflict (rule, NULL));
  assert_int_equal (type_of (1, 0, 500), MP_COLD);
  assert_int_equal (type_of (1, 0, 499), MP_NOTCOLD);
  assert_true (set ("classify", "budget"));
  assert_non_null (mp_rule_conflict (rule, NULL));
}

TEST (numbers_are_parsed_strictly)
{
  static const char *const wrong[] = {
    "", ".", "-1", "1e2", "100.01", "1.2.3", " 1", "99999999999999999999", NULL
  };
  start_rule ("cold-budget", "100.0");
  for (size_t i = 0; i < ARRAY_SIZE (wrong); i++)
    assert_false (set ("cold-budget", wrong[i]));
  assert_false (set ("use-hot-hints", "yes"));
}

/* Return one allocation of BYTES that lives for PERCENT of the run and has
   ACCESSES beyond its initialization.  */

static struct mp_context
allocation (uint64_t bytes, uint64_t percent, uint64_t accesses)
{
  return (struct mp_context){
    .counters = { [MP_COUNT] = 1,
                  [MP_BYTES] = bytes,
                  [MP_ACCESSES] = accesses + bytes / 8,
                  [MP_LOGICAL_WEIGHTED_BYTES]
                  = bytes * MP_WEIGHTED_BYTES_SCALE * percent / 100 }
  };
}

/* Return a mask of those among the COUNT CONTEXTS that are cold under
   BUDGET.  */

static unsigned
cold_set (struct mp_context *contexts, size_t count, const char *budget)
{
  start_rule ("cold-budget", budget);
  assert_true (set ("classify", "budget"));
  return contexts_of_type (contexts, count, MP_COLD);
}

TEST (the_budget_takes_the_least_dense_first)
{
  struct mp_context contexts[]
      = { allocation (8000, 100, 10), allocation (80000, 100, 10),
          allocation (8000, 100, 0), allocation (8, 100, 980) };
  assert_int_equal (cold_set (contexts, 4, "0"), 4);
  assert_int_equal (cold_set (contexts, 4, "0.99"), 4);
  assert_int_equal (cold_set (contexts, 4, "1"), 6);
  assert_int_equal (cold_set (contexts, 4, "2"), 7);
  assert_int_equal (cold_set (contexts, 4, "100"), 7);
}

TEST (the_budget_takes_only_long_lived_complete_contexts)
{
  struct mp_context contexts[]
      = { allocation (800, 25, 0),  allocation (800, 24, 0),
          allocation (800, 1, 0),   allocation (800, 1, 0),
          allocation (800, 100, 0), allocation (800, 100, 0) };
  for (int i = 2; i <= 3; i++)
    {
      contexts[i].counters[MP_WALL_WEIGHTED_BYTES]
          = (uint64_t) 800 * MP_WEIGHTED_BYTES_SCALE;
      contexts[i].counters[MP_LIFETIME_MS] = i == 2 ? 100 : 99;
    }
  contexts[4].flags = MP_CONTEXT_PARTIAL;
  contexts[5].counters[MP_COUNT] = 0;
  assert_int_equal (cold_set (contexts, 6, "2"), 1 | 4);
}

TEST (a_uniformly_accessed_heap_has_nothing_cold)
{
  struct mp_context contexts[]
      = { allocation (800, 100, 99), allocation (800, 100, 100),
          allocation (800, 100, 101) };
  assert_int_equal (cold_set (contexts, 3, "50"), 0);
}
