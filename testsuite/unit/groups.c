/* SPDX-License-Identifier: GPL-3.0-or-later */
/* groups.c -- the groups rule.  A stack is written as a string, innermost
   frame first, with two characters for each frame: the function and the line.
   "<<" stands for callers that were cut off.  */
#include "profile/classify/idle.h"
#include "profile/classify/labels.h"
#include "profile/classify/pools.h"
#include "profile/indexed/lookup.h"
#include "profile/merge/merge.h"
#include "testsuite/unit/unit.h"
#include "testsuite/unit/world.h"

/* How a context uses its bytes.  */
enum behavior
{
  /* They live for the whole run, and are never accessed.  */
  IDLE,
  /* They live as long, and are accessed often.  */
  BUSY,
  /* They are freed at once.  */
  BRIEF,
  /* They live for the whole run, and get some accesses.  */
  WARM,
  BEHAVIORS
};

/* Add CONTEXT to MERGER, with STACK.  */

static void
add_context (struct mp_merger *merger, const char *stack,
             struct mp_context context)
{
  context.stack = MP_NONE;
  for (const char *at = stack + strlen (stack); at > stack;)
    {
      at -= 2;
      uint32_t frame = MP_FRAME_TRUNCATED;
      if (*at != '<')
        {
          uint32_t function = mp_merge_function (
              merger, &(struct mp_function){ *at, "f", "", 0, "" });
          frame = mp_merge_frame (
              merger, &(struct mp_frame){ function, at[1], 0, 0, "" });
        }
      context.stack = mp_merge_stack (merger, frame, context.stack, false);
    }
  mp_merge_context (merger, &context);
}

/* Add to MERGER a context with STACK, BYTES, BEHAVIOR and FLAGS.  */

static void
add_flagged (struct mp_merger *merger, const char *stack, uint64_t bytes,
             enum behavior behavior, uint32_t flags)
{
  struct mp_context context = { .flags = flags };
  context.counters[MP_COUNT] = 1;
  context.counters[MP_BYTES] = bytes;
  context.counters[MP_ACCESSES] = behavior == BUSY   ? 100000000
                                  : behavior == WARM ? 1000 * bytes
                                                     : 0;
  if (behavior != BRIEF)
    context.counters[MP_LOGICAL_WEIGHTED_BYTES]
        = bytes * MP_WEIGHTED_BYTES_SCALE;
  add_context (merger, stack, context);
}

/* Likewise without flags.  */

static void
add (struct mp_merger *merger, const char *stack, uint64_t bytes,
     enum behavior behavior)
{
  add_flagged (merger, stack, bytes, behavior, 0);
}

/* Return the index in PROFILE of the frame that NAME starts with, or
   MP_NONE.  */

static uint32_t
frame_of (struct mp_profile *profile, const char *name)
{
  struct mp_span found = mp_find_functions (profile, *name);
  return found.count ? mp_find_frame (profile, found.first, name[1], 0)
                     : MP_NONE;
}

/* Return the leaf that PROFILE's tree for the frame SITE gives to the set of
   MARKS, or MP_NONE if there is no tree.  */

static uint32_t
walk (struct mp_profile *profile, uint32_t site, uint64_t marks)
{
  uint32_t index = mp_find_rule (profile, site).root;
  while (index != MP_NONE)
    {
      struct mp_rule_node node = mp_profile_rule_node (profile, index);
      if (node.mark == MP_NONE)
        break;
      index = marks >> node.mark & 1 ? node.present : node.absent;
    }
  return index;
}

/* Return the set that has only PROFILE's mark at FRAME, if there is one.  */

static uint64_t
mark_bit (struct mp_profile *profile, uint32_t frame)
{
  uint32_t mark = mp_find_mark (profile, frame);
  return mark == MP_NONE ? 0 : UINT64_C (1) << mark;
}

/* Return the heap that PROFILE gives to STACK.  */

static uint32_t
heap_of (struct mp_profile *profile, const char *stack)
{
  uint64_t marks = 0;
  for (const char *at = stack + 2; *at; at += 2)
    marks |= mark_bit (profile, frame_of (profile, at));
  uint32_t leaf = walk (profile, frame_of (profile, stack), marks);
  return leaf == MP_NONE ? MP_DEFAULT_HEAP
                         : mp_profile_rule_node (profile, leaf).heap;
}

static bool
is_placed (struct mp_profile *profile, const char *stack)
{
  return heap_of (profile, stack) == MP_COLD_HEAP;
}

TEST (the_mark_is_the_outermost_call_below_main_on_the_cold_side)
{
  struct mp_merger merger;
  mp_merger_init (&merger);
  add (&merger, "a1c1l1m1", 1000, IDLE);
  add (&merger, "a1h1s1m2", 1000, BUSY);
  struct mp_profile *profile = open_merged (&merger);
  assert_int_equal (mp_profile_count (profile, MP_MARKS), 1);
  assert_int_equal (mp_profile_mark (profile, 0), frame_of (profile, "l1"));
  assert_true (is_placed (profile, "a1x1y1l1m1"));
  assert_false (is_placed (profile, "a1m3"));
  mp_profile_close (profile);
}

TEST (depth_of_recursion_does_not_matter)
{
  struct mp_merger merger;
  mp_merger_init (&merger);
  add (&merger, "a1v1m1", 100, IDLE);
  add (&merger, "a1v1r1v2m1", 1000, IDLE);
  add (&merger, "a1v1r1v2r1v2m1", 100000, IDLE);
  add (&merger, "a1v1m2", 1000, BUSY);
  struct mp_profile *profile = open_merged (&merger);
  assert_true (is_placed (profile, "a1v1r1v2r1v2r1v2m1"));
  assert_false (is_placed (profile, "a1v1r1v2r1v2m2"));
  mp_profile_close (profile);
}

TEST (many_small_contexts_are_placed_exactly)
{
  struct mp_merger merger;
  mp_merger_init (&merger);
  char stack[] = "a1m?";
  for (int i = 0; i < 60; i++)
    {
      stack[3] = (char) ('A' + i);
      add (&merger, stack, 100 + 10 * i, i % 2 ? BUSY : IDLE);
    }
  struct mp_profile *profile = open_merged (&merger);
  for (int i = 0; i < 60; i++)
    {
      stack[3] = (char) ('A' + i);
      assert_int_equal (is_placed (profile, stack), i % 2 == 0);
    }
  mp_profile_close (profile);
}

TEST (two_marks_separate_what_neither_does_alone)
{
  struct mp_merger merger;
  mp_merger_init (&merger);
  add (&merger, "a1f1m1", 1000, IDLE);
  add (&merger, "a1f2m2", 1000, IDLE);
  add (&merger, "a1f1m2", 1000, BUSY);
  add (&merger, "a1f2m1", 1000, BUSY);
  struct mp_profile *profile = open_merged (&merger);
  assert_int_equal (mp_profile_totals (profile)->placed_bytes, 2000);
  mp_profile_close (profile);
}

TEST (a_few_bytes_get_no_mark_and_no_tree)
{
  struct mp_merger merger;
  mp_merger_init (&merger);
  add (&merger, "a1m1", 10000000, IDLE);
  add (&merger, "b1m2", 100, IDLE);
  add (&merger, "c1m3", 100, IDLE);
  add (&merger, "c1m4", 100, BUSY);
  struct mp_profile *profile = open_merged (&merger);
  assert_int_equal (mp_profile_count (profile, MP_MARKS), 0);
  assert_int_equal (mp_profile_count (profile, MP_RULES), 1);
  mp_profile_close (profile);
}

TEST (an_impure_group_is_judged_by_accesses_and_lifetime)
{
  static const struct
  {
    uint64_t bytes;
    enum behavior behavior;
    bool placed;
  } cases[]
      = { { 8, BUSY, false }, { 8, BRIEF, true }, { 2000, BRIEF, false } };
  for (size_t i = 0; i < ARRAY_SIZE (cases); i++)
    {
      /* No mark tells these depths apart.  */
      struct mp_merger merger;
      mp_merger_init (&merger);
      add (&merger, "a1r1m1", 100000, IDLE);
      add (&merger, "a1r1r1m1", cases[i].bytes, cases[i].behavior);
      add (&merger, "b1m2", 1000, BUSY);
      struct mp_profile *profile = open_merged (&merger);
      assert_int_equal (is_placed (profile, "a1r1m1"), cases[i].placed);
      mp_profile_close (profile);
    }
}

TEST (a_stray_sample_does_not_spoil_a_group)
{
  for (uint64_t cold = 100; cold <= 1000; cold *= 10)
    {
      /* The second context is too dense to be cold, but hardly accessed.  */
      struct mp_merger merger;
      mp_merger_init (&merger);
      add (&merger, "a1r1m1", cold, IDLE);
      add (&merger, "a1r1r1m1", 30, WARM);
      add (&merger, "b1m2", 1000000, IDLE);
      merger.contexts.at[2].counters[MP_ACCESSES] = 1000000000;
      struct mp_profile *profile = open_merged (&merger);
      assert_int_equal (is_placed (profile, "a1r1m1"), cold == 1000);
      mp_profile_close (profile);
    }
}

TEST (a_mark_that_runs_often_must_place_more)
{
  for (uint64_t count = 1; count <= 1000000; count *= 1000000)
    {
      struct mp_merger merger;
      mp_merger_init (&merger);
      add (&merger, "a1m1", 1000000, IDLE);
      add (&merger, "b1m2", 5000, IDLE);
      add (&merger, "b1m3", 5000, BUSY);
      merger.contexts.at[1].counters[MP_COUNT] = count;
      merger.contexts.at[2].counters[MP_COUNT] = count;
      struct mp_profile *profile = open_merged (&merger);
      assert_int_equal (is_placed (profile, "b1m2"), count == 1);
      mp_profile_close (profile);
    }
}

TEST (a_truncated_context_may_have_any_mark)
{
  struct mp_merger merger;
  mp_merger_init (&merger);
  add (&merger, "a1f1m1", 1000, IDLE);
  add (&merger, "a1f1<<", 1000, BUSY);
  add (&merger, "b1f1m1", 1000, IDLE);
  add (&merger, "b1g1<<", 1000, BUSY);
  add (&merger, "c1f1<<", 1000, IDLE);
  struct mp_profile *profile = open_merged (&merger);
  assert_false (is_placed (profile, "a1f1m1"));
  assert_true (is_placed (profile, "b1f1m1"));
  assert_false (is_placed (profile, "b1g1f1m1"));
  assert_int_equal (mp_profile_totals (profile)->placed_bytes, 1000);
  mp_profile_close (profile);
}

TEST (a_region_is_placed_unless_its_callee_calls_back)
{
  for (int step = 0; step < 3; step++)
    {
      struct mp_merger merger;
      mp_merger_init (&merger);
      add_flagged (&merger, "x1m1", 1000, IDLE,
                   step ? MP_CONTEXT_IN_CALLEE : 0);
      add_flagged (&merger, "x1m2", 1000, BUSY, MP_CONTEXT_IN_CALLEE);
      if (step == 2)
        add (&merger, "b1x1m2", 1000, BUSY);
      struct mp_profile *profile = open_merged (&merger);
      const struct mp_totals *totals = mp_profile_totals (profile);
      assert_int_equal (totals->has_regions, step == 1);
      assert_int_equal (is_placed (profile, "x1m1"), step < 2);
      mp_profile_close (profile);
    }
}

TEST (the_steady_state_gives_each_context_its_heap_and_reason)
{
  enum
  {
    K = 1000,
    M = K * K,
    IDLE_HEAP = MP_MOSTLY_IDLE_HEAP
  };
  /* In the order of their stacks.  */
  static const struct
  {
    const char *stack;
    uint64_t allocated, live, accesses;
    struct mp_reach reach;
    uint32_t heap;
    enum mp_heap_reason reason;
  } cases[] = {
    { "a1m1",
      M,
      M,
      K,
      { .reached_bytes = M / 100 },
      MP_COLD_HEAP,
      MP_WHY_IDLE },
    { "b1m1",
      M,
      M,
      K,
      { .reached_bytes = M / 100 + 1 },
      IDLE_HEAP,
      MP_WHY_MOSTLY_IDLE },
    { "c1m1",
      M,
      M,
      K,
      { .reached_bytes = M / 4 },
      IDLE_HEAP,
      MP_WHY_MOSTLY_IDLE },
    { "d1m1", M, M, K, { .reached_bytes = M / 4 + 1 }, 0, MP_WHY_IN_USE },
    /* Five samples, none of which fell on the same allocation.  */
    { "e1m1", M, M, K, { 5000, 5000, 0, M }, 0, MP_WHY_IN_USE },
    { "f1m1", M, M, M, { .reached_bytes = K }, 0, MP_WHY_BUSY },
    { "g1m1", 5000000, M, 0, { 0 }, IDLE_HEAP, MP_WHY_MOSTLY_IDLE },
    { "h1m1", M, 0, 0, { 0 }, 0, MP_WHY_SHORT_LIVED },
    { "i1m1",
      200000,
      200000,
      K,
      { .reached_bytes = 20000 },
      0,
      MP_WHY_TOO_SMALL },
    { "j1<<", M, M, K, { .reached_bytes = M }, 0, MP_WHY_PARTIAL },
    { "j1m1", M, M, 0, { 0 }, 0, MP_WHY_MIXED_GROUP }
  };
  struct mp_merger merger;
  mp_merger_init (&merger);
  mp_merge_runs (&merger, &(struct mp_totals){ .runs = 1, .steady_runs = 1 });
  for (size_t i = 0; i < ARRAY_SIZE (cases); i++)
    {
      struct mp_context context
          = { .counters
              = { [MP_COUNT] = 1,
                  [MP_BYTES] = cases[i].allocated,
                  [MP_STEADY_BYTES] = cases[i].live,
                  [MP_SETTLED_BYTES] = cases[i].live,
                  [MP_STEADY_ACCESSES] = cases[i].accesses,
                  [MP_REACHED_BYTES] = cases[i].reach.reached_bytes,
                  [MP_ONCE_BYTES] = cases[i].reach.once_bytes,
                  [MP_UNSAMPLED_BYTES] = cases[i].reach.unsampled_bytes } };
      add_context (&merger, cases[i].stack, context);
    }
  struct mp_profile *profile = open_merged (&merger);
  for (uint32_t i = 0; i < ARRAY_SIZE (cases); i++)
    {
      assert_int_equal (mp_profile_context (profile, i).reason,
                        cases[i].reason);
      assert_int_equal (mp_profile_context (profile, i).heap, cases[i].heap);
    }
  mp_profile_close (profile);
}

/* Return the units of 64 bytes that are in use, if ONCE of them had one sample
   in 4096 accesses, and OFTEN had many.  */

static uint64_t
used_units (uint64_t once, uint64_t often)
{
  uint64_t counters[MP_COUNTERS] = { [MP_COUNT] = 1,
                                     [MP_BYTES] = 64,
                                     [MP_REACHED_BYTES] = (once + often) * 64,
                                     [MP_ONCE_BYTES] = once * 64,
                                     [MP_UNSAMPLED_BYTES] = once * 4095 * 64 };
  struct mp_reach reach = mp_reach_of (counters);
  return mp_estimate_used_bytes (&reach) / 64;
}

TEST (stray_samples_among_repeats_stand_for_few_units)
{
  assert_int_equal (used_units (0, 24), 24);
  assert_int_equal (used_units (2, 24), 28);
  assert_int_equal (used_units (24, 2), 24 * 4096 + 2);
  assert_int_equal (used_units (2, 0), 2 * 4096);
}

TEST (data_that_is_loaded_again_from_another_caller_stays_placed)
{
  struct mp_merger merger;
  mp_merger_init (&merger);
  add (&merger, "a1l1m1", 1000, IDLE);
  add (&merger, "a1s1m2", 1000, BUSY);
  struct mp_profile *profile = open_merged (&merger);
  assert_true (is_placed (profile, "a1l1r1m3"));
  assert_false (is_placed (profile, "a1r1m3"));
  mp_profile_close (profile);
}

TEST (a_mark_is_on_the_cold_side_and_outside_recursion_if_it_can_be)
{
  struct mp_merger merger;
  mp_merger_init (&merger);
  add (&merger, "a1c1x1m1", 1000, IDLE);
  add (&merger, "a1h1m1", 1000, BUSY);
  add (&merger, "b1v1r1r2m2", 1000, IDLE);
  add (&merger, "b1w1r1m2", 1000, BUSY);
  add (&merger, "d1r1r2m2", 1000, BUSY);
  struct mp_profile *profile = open_merged (&merger);
  assert_false (is_placed (profile, "a1y1m1"));
  assert_true (is_placed (profile, "b1v1r1m2"));
  mp_profile_close (profile);
}

TEST (a_mark_is_kept_however_often_it_runs_if_much_depends_on_it)
{
  struct mp_merger merger;
  mp_merger_init (&merger);
  add (&merger, "a1m1", 1000000, IDLE);
  add (&merger, "b1m2", 100000, IDLE);
  add (&merger, "b1m3", 100000, BUSY);
  merger.contexts.at[1].counters[MP_COUNT]
      = merger.contexts.at[2].counters[MP_COUNT] = 100000;
  struct mp_profile *profile = open_merged (&merger);
  assert_true (is_placed (profile, "b1m2"));
  mp_profile_close (profile);
}

TEST (small_sites_get_trees_if_together_they_matter)
{
  struct mp_merger merger;
  mp_merger_init (&merger);
  add (&merger, "a1m1", 1000000, IDLE);
  for (int line = 'A'; line < 'A' + 50; line++)
    add (&merger, (char[]){ 'b', (char) line, 'm', '2', 0 }, 900, IDLE);
  struct mp_profile *profile = open_merged (&merger);
  assert_true (is_placed (profile, "bAm2"));
  mp_profile_close (profile);
}

TEST (a_tree_is_pruned_to_a_bounded_number_of_tests)
{
  struct mp_merger merger;
  mp_merger_init (&merger);
  /* The pairs of 12 marks take over a hundred tests.  */
  for (int i = 0; i < 12 * 12; i++)
    add (&merger,
         (char[]){ 'a', '1', 'f', (char) ('A' + i / 12), 'm',
                   (char) ('A' + i % 12), 0 },
         1000, mp_mix (1, i) % 2 ? IDLE : BUSY);
  struct mp_profile *profile = open_merged (&merger);
  assert_in_range (mp_profile_count (profile, MP_RULE_NODES), 33, 65);
  assert_in_range (mp_profile_totals (profile)->placed_bytes, 20000, 80000);
  mp_profile_close (profile);
}

/* Busy blocks of 64 bytes, which live for so many thousandths of the run.  */
struct blocks
{
  const char *stack;
  uint64_t count, life;
};

/* Learn a rule for BLOCKS, of which the last has no stack.  Return a letter
   for the heap of each: '-' for the default one, 's' and 'l' for the shared
   pools, and digits for the others.  */

static const char *
pools_of (const struct blocks *blocks)
{
  static char letters[128];
  struct mp_merger merger;
  mp_merger_init (&merger);
  for (const struct blocks *each = blocks; each->stack; each++)
    add_context (
        &merger, each->stack,
        (struct mp_context){
            .counters = { [MP_COUNT] = each->count,
                          [MP_BYTES] = 64 * each->count,
                          [MP_ACCESSES] = each->count * each->life * 100,
                          [MP_LOGICAL_WEIGHTED_BYTES]
                          = 64 * each->count * each->life
                            * MP_WEIGHTED_BYTES_SCALE / 1000 } });
  struct mp_profile *profile = open_merged (&merger);
  size_t count = 0;
  for (; blocks[count].stack; count++)
    {
      uint32_t heap = heap_of (profile, blocks[count].stack);
      letters[count] = (char) (heap == MP_DEFAULT_HEAP       ? '-'
                               : heap == MP_SHORT_LIVED_POOL ? 's'
                               : heap == MP_LONG_LIVED_POOL
                                   ? 'l'
                                   : '0' + heap - MP_FIRST_OWN_POOL);
    }
  letters[count] = 0;
  mp_profile_close (profile);
  return letters;
}

#define POOLS_OF(...) pools_of ((const struct blocks[]){ __VA_ARGS__, { 0 } })

TEST (pools_go_by_lifetime_and_the_largest_groups_get_their_own)
{
  assert_string_equal (POOLS_OF ({ "a1m1", 100000, 1 }, { "b1m1", 20000, 900 },
                                 { "c1m1", 500, 900 }, { "d1m1", 10, 900 }),
                       "s0l-");
  assert_string_equal (
      POOLS_OF ({ "a1m1", 1000000, 900 }, { "b1m1", 5000, 900 }), "0l");
  assert_string_equal (POOLS_OF ({ "a1m1", 5000, 900 }), "-");
}

TEST (a_mark_separates_lifetimes_if_it_separates_enough)
{
  assert_string_equal (POOLS_OF ({ "a1m1", 50000, 900 },
                                 { "a1m2", 50000, 900 },
                                 { "a1m3", 50000, 200 }),
                       "001");
  assert_string_equal (POOLS_OF ({ "a1m1", 500000, 900 }, { "a1m2", 300, 1 }),
                       "00");
  /* A mark that is there anyway needs less, but still something.  */
  assert_string_equal (POOLS_OF ({ "a1m1", 500000, 900 },
                                 { "a1m2", 400000, 1 }, { "b1m1", 2000, 900 },
                                 { "b1m2", 2000, 1 }, { "c1m1", 300, 900 },
                                 { "c1m2", 100, 1 }),
                       "0slsll");
}

TEST (pools_add_a_bounded_number_of_tests_to_a_tree)
{
  static char stacks[120][5];
  struct blocks blocks[ARRAY_SIZE (stacks) + 1] = { 0 };
  /* The second half shows that the calls run seldom.  */
  for (size_t i = 0; i < ARRAY_SIZE (stacks); i++)
    {
      snprintf (stacks[i], sizeof stacks[i], "%c1m%c", i < 60 ? 'a' : 'b',
                (char) ('A' + i % 60));
      blocks[i]
          = (struct blocks){ stacks[i], i < 60 ? 10000 : 1, i % 2 ? 900 : 1 };
    }
  const char *letters = pools_of (blocks);
  size_t apart = 0;
  for (size_t i = 0; i < 60; i++)
    apart += letters[i] != letters[59];
  assert_in_range (apart, 1, 16);
}

TEST (a_mark_for_a_pool_must_be_worth_its_executions)
{
  assert_string_equal (
      POOLS_OF ({ "a1g1m2", 50000, 900 }, { "a1h1m2", 5000, 1 }), "0s");
  assert_string_equal (
      POOLS_OF ({ "a1g1m2", 50000, 900 }, { "a1h1m2", 5000, 1 },
                { "b1g1m3", 200000, 900 }, { "b1h1m4", 200000, 900 }),
      "1100");
}

TEST (a_site_gets_huge_pages_if_nearly_all_its_large_blocks_are_filled)
{
  for (uint64_t sparse = 1; sparse <= 4; sparse += 3)
    {
      struct mp_merger merger;
      mp_merger_init (&merger);
      add (&merger, "a1m1", 20 << 20, BUSY);
      add (&merger, "a1m2", sparse << 20, BRIEF);
      add (&merger, "b1m1", 1000, BUSY);
      struct mp_profile *profile = open_merged (&merger);
      assert_int_equal (
          mp_find_rule (profile, frame_of (profile, "a1")).filled,
          sparse == 1);
      assert_false (mp_find_rule (profile, frame_of (profile, "b1")).filled);
      mp_profile_close (profile);
    }
}

TEST (a_mostly_idle_group_has_few_other_bytes)
{
  for (uint64_t other = 1; other <= 5; other += 4)
    {
      struct mp_merger merger;
      mp_merger_init (&merger);
      mp_merge_runs (&merger,
                     &(struct mp_totals){ .runs = 1, .steady_runs = 1 });
      add_context (
          &merger, "a1r1m1",
          (struct mp_context){ .counters = { [MP_COUNT] = 1,
                                             [MP_BYTES] = 20 << 20,
                                             [MP_STEADY_BYTES] = 20 << 20,
                                             [MP_SETTLED_BYTES] = 20 << 20,
                                             [MP_STEADY_ACCESSES] = 1000,
                                             [MP_REACHED_BYTES] = 1 << 20 } });
      add (&merger, "a1r1r1m1", other << 20, BRIEF);
      add_context (&merger, "b1m1",
                   (struct mp_context){
                       .counters = { [MP_COUNT] = 1,
                                     [MP_BYTES] = 100,
                                     [MP_STEADY_ACCESSES] = 1000000 } });
      struct mp_profile *profile = open_merged (&merger);
      assert_int_equal (heap_of (profile, "a1r1m1"),
                        other == 1 ? MP_MOSTLY_IDLE_HEAP : MP_DEFAULT_HEAP);
      mp_profile_close (profile);
    }
}

TEST (children_serve_only_if_they_do_nearly_all_the_work)
{
  assert_false (mp_children_serve (
      &(struct mp_totals){ .parent_work = 1000, .child_work = 5000 }));
  assert_true (mp_children_serve (
      &(struct mp_totals){ .parent_work = 1000, .child_work = 10000 }));
}

/* Return a random profile for SEED, with its contexts added in REVERSE order
   or not.  */

static struct mp_profile *
random_profile (uint64_t seed, bool reverse)
{
  enum
  {
    CONTEXTS = 200
  };
  struct mp_merger merger;
  mp_merger_init (&merger);
  for (int i = 0; i < CONTEXTS; i++)
    {
      struct world world
          = { .random = mp_mix (seed, reverse ? CONTEXTS - 1 - i : i) };
      char stack[16] = "";
      size_t length = 2 * (2 + (size_t) world_random (&world, 5));
      for (size_t j = 0; j < length; j += 2)
        {
          /* A site that is also a caller would get no tree.  */
          stack[j]
              = (char) ((j ? 'c' : 'a') + world_random (&world, j ? 20 : 2));
          stack[j + 1] = (char) ('1' + world_random (&world, 4));
        }
      if (!world_random (&world, 60))
        stack[length - 2] = '<';
      add (&merger, stack, 1 + world_random (&world, 5000),
           world_random (&world, 2) ? IDLE : world_random (&world, BEHAVIORS));
    }
  return open_merged (&merger);
}

/* Check that the contexts of PROFILE have the heaps that its trees give, and
   that the groups are cold and within the budget.  */

static void
check_groups (struct mp_profile *profile)
{
  const struct mp_totals *totals = mp_profile_totals (profile);
  uint32_t nodes = mp_profile_count (profile, MP_RULE_NODES);
  struct mp_usage *groups = XCNEWVEC (struct mp_usage, nodes);
  /* Such groups keep their leaves, so that a build can raise the budget.  */
  bool *over_budget = XCNEWVEC (bool, nodes);
  struct mp_usage placed = { 0 };
  struct mp_whole_heap whole
      = { .totals = totals,
          .usage = { .accesses = totals->charged_accesses } };
  mp_indices frames = { 0 };
  assert_in_range (nodes, 1, 65 * mp_profile_count (profile, MP_RULES));
  for (uint32_t i = 0; i < mp_profile_count (profile, MP_CONTEXTS); i++)
    {
      struct mp_context context = mp_profile_context (profile, i);
      uint64_t marks = 0;
      mp_profile_frames (profile, context.stack, &frames);
      for (size_t j = 1; j < frames.length; j++)
        marks |= mark_bit (profile, frames.at[j]);
      uint32_t leaf = walk (profile, frames.at[0], marks);
      uint32_t heap = leaf == MP_NONE
                          ? MP_DEFAULT_HEAP
                          : mp_profile_rule_node (profile, leaf).heap;
      if (context.heap || !(context.flags & MP_CONTEXT_PARTIAL))
        assert_int_equal (context.heap, heap);
      if (context.reason == MP_WHY_OVER_BUDGET)
        over_budget[leaf] = true;
      if (!context.heap)
        continue;
      if (context.reason == MP_WHY_WITH_GROUP)
        context.reason = MP_WHY_IN_USE;
      struct mp_usage usage = mp_context_usage (&context, &whole);
      mp_add_usage (&groups[leaf], &usage);
      mp_add_usage (&placed, &usage);
    }
  assert_int_equal (placed.bytes, totals->placed_bytes);
  assert_in_range (placed.accesses, 0, totals->charged_accesses * 3 / 100);
  for (uint32_t i = nodes; i-- > 0;)
    {
      struct mp_rule_node node = mp_profile_rule_node (profile, i);
      if (node.mark != MP_NONE)
        {
          mp_add_usage (&groups[i], &groups[node.absent]);
          mp_add_usage (&groups[i], &groups[node.present]);
          over_budget[i]
              = over_budget[node.absent] || over_budget[node.present];
          assert_true (node.bytes || over_budget[i]);
        }
      assert_int_equal (node.bytes, groups[i].bytes);
      assert_true (groups[i].cold_bytes * 100 >= groups[i].bytes * 95);
      assert_true ((groups[i].cold_bytes + groups[i].uncertain_bytes) * 100
                   >= groups[i].bytes * 99);
    }
  MP_RELEASE (frames);
  free (over_budget);
  free (groups);
}

TEST (random_rules_are_sound_and_independent_of_order)
{
  for (uint64_t seed = 0; seed < 30; seed++)
    {
      struct mp_profile *profile = random_profile (seed, false);
      struct mp_profile *reversed = random_profile (seed, true);
      assert_true (mp_profile_totals (profile)->placed_bytes);
      check_groups (profile);
      assert_int_equal (mp_profile_totals (profile)->digest,
                        mp_profile_totals (reversed)->digest);
      mp_profile_close (profile);
      mp_profile_close (reversed);
    }
}
