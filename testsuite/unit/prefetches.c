/* SPDX-License-Identifier: GPL-3.0-or-later */
/* prefetches.c -- which loads of a profile get which prefetch.  */

#include "profile/classify/prefetches.h"
#include "profile/merge/merge.h"
#include "testsuite/unit/unit.h"

/* The accesses of each profile, besides those of its loads.  */
#define OTHERS UINT64_C (10000000)

/* Return a load at LINE, inlined at the line CALLER unless that is 0, with
   EXECUTIONS of which MISSES miss.  */

static struct mp_load
load_at (uint32_t line, uint32_t caller, uint64_t executions, uint64_t misses)
{
  struct mp_load load
      = { .source = MP_NONE,
          .counters = { [MP_EXECUTIONS] = executions, [MP_MISSES] = misses } };
  for (int i = 0; i < MP_LOAD_DEPTH; i++)
    load.name.frames[i] = i == 0 && line     ? line
                          : i == 1 && caller ? caller
                                             : MP_NONE;
  return load;
}

/* Likewise for a load whose misses walk forwards over blocks of BYTES.  */

static struct mp_load
walk_at (uint32_t line, uint32_t caller, uint64_t executions, uint64_t misses,
         int32_t bytes)
{
  struct mp_load load = load_at (line, caller, executions, misses);
  load.counters[MP_FORWARD_MISSES] = misses;
  load.pattern.block_bytes = bytes;
  return load;
}

/* Return a load that steps by STEP bytes through an array whose pointers all
   lead to a miss.  So many PERCENT come after MP_FAR_STEPS.  */

static struct mp_load
array_at (uint32_t line, int32_t step, uint64_t percent)
{
  struct mp_load load = load_at (line, 0, 20000, 0);
  load.bounded = true;
  load.pattern = (struct mp_load_pattern){ 0, step, 8, 24 };
  load.counters[MP_NEAR_POINTEE_MISSES] = 20000;
  load.counters[MP_FAR_POINTEE_MISSES] = 200 * percent;
  return load;
}

/* The prefetches of the last call of choose, whose frames are lines.  */
static struct mp_prefetch chosen[4];

/* Choose the prefetches for the COUNT LOADS, and return their number.  */

static size_t
choose (const struct mp_load *loads, size_t count)
{
  struct mp_merger merger;
  mp_merger_init (&merger);
  uint32_t function = mp_merge_function (
      &merger, &(struct mp_function){ 100, "f", "", 0, "" });
  for (size_t i = 0; i <= count; i++)
    {
      struct mp_load load = i < count ? loads[i] : load_at (0, 0, OTHERS, 0);
      for (uint32_t *frame = load.name.frames; *frame != MP_NONE; frame++)
        *frame = mp_merge_frame (
            &merger,
            &(struct mp_frame){ function, (int32_t) *frame, 0, *frame, "" });
      mp_merge_load (&merger, &load);
    }
  struct mp_profile *profile = open_merged (&merger);
  struct mp_prefetches prefetches = mp_choose_prefetches (profile);
  size_t length = prefetches.chosen.length;
  assert_in_range (length, 0, ARRAY_SIZE (chosen));
  for (size_t i = 0; i < length; i++)
    {
      chosen[i] = prefetches.chosen.at[i];
      for (uint32_t *frame = chosen[i].name.frames; *frame != MP_NONE; frame++)
        *frame = mp_profile_frame (profile, *frame).line;
    }
  MP_RELEASE (prefetches.chosen);
  mp_profile_close (profile);
  return length;
}

#define CHOOSE(...)                                                           \
  choose ((const struct mp_load[]){ __VA_ARGS__ },                            \
          ARRAY_SIZE (((const struct mp_load[]){ __VA_ARGS__ })))

TEST (a_stride_is_a_whole_number_of_blocks_in_the_direction_of_the_walk)
{
  for (int32_t bytes = 8; bytes <= 1024; bytes += 8)
    {
      struct mp_load load = walk_at (1, 0, 50000, 50000, bytes);
      assert_int_equal (CHOOSE (load), 1);
      assert_int_equal (chosen[0].kind, MP_STRIDE);
      assert_int_equal (chosen[0].distance % ((bytes + 15) / 16 * 16), 0);
      assert_in_range (chosen[0].distance, 960, 4096);
      assert_int_equal (chosen[0].second, bytes > 64 ? 64 : 0);
      int32_t forwards = chosen[0].distance;
      load.counters[MP_BACKWARD_MISSES] = 50000;
      load.counters[MP_FORWARD_MISSES] = 0;
      assert_int_equal (CHOOSE (load), 1);
      assert_int_equal (chosen[0].distance, -forwards);
    }
}

TEST (misses_in_no_order_get_no_prefetch)
{
  struct mp_load load = load_at (1, 0, 500000, 500000);
  load.counters[MP_FORWARD_MISSES] = 7800;
  assert_int_equal (CHOOSE (load), 0);
}

TEST (a_walk_that_goes_both_ways_gets_a_line_on_each_side)
{
  struct mp_load load = walk_at (1, 0, 50000, 20000, 64);
  load.counters[MP_BACKWARD_MISSES] = 15000;
  assert_int_equal (CHOOSE (load), 1);
  assert_int_equal (chosen[0].distance + chosen[0].second,
                    -chosen[0].distance);
}

TEST (a_prefetch_must_pay_for_its_executions_and_matter_to_the_run)
{
  assert_int_equal (CHOOSE (walk_at (1, 0, 100000, 10000, 64)), 1);
  assert_int_equal (CHOOSE (walk_at (1, 0, 700000, 5000, 64)), 0);
  assert_int_equal (CHOOSE (walk_at (1, 0, 200, 200, 64)), 0);
}

TEST (a_look_ahead_needs_a_bound_and_suits_the_length_of_the_array)
{
  struct mp_load load = array_at (1, 16, 100);
  assert_int_equal (CHOOSE (load), 1);
  assert_int_equal (chosen[0].kind, MP_LOOK_AHEAD);
  assert_int_equal (chosen[0].distance, 16 * MP_FAR_STEPS);
  assert_int_equal (chosen[0].pointer_offset, 8);
  assert_int_equal (chosen[0].pointee_offset, 24);
  assert_int_equal (CHOOSE (array_at (1, -8, 30)), 1);
  assert_int_equal (chosen[0].distance, -8 * MP_NEAR_STEPS);
  load.bounded = false;
  assert_int_equal (CHOOSE (load), 0);
}

TEST (an_inline_function_gets_a_prefetch_for_all_callers_unless_they_differ)
{
  assert_int_equal (CHOOSE (walk_at (1, 10, 50000, 50000, 64),
                            walk_at (1, 11, 50000, 50000, 64)),
                    1);
  assert_int_equal (chosen[0].name.frames[1], MP_NONE);
  assert_int_equal (
      CHOOSE (walk_at (1, 10, 50000, 50000, 64), load_at (1, 11, 1000000, 0)),
      1);
  assert_int_equal (chosen[0].name.frames[1], 10);
  assert_int_equal (CHOOSE (walk_at (1, 10, 50000, 50000, 64)), 1);
  assert_int_equal (chosen[0].name.frames[1], 10);
}

TEST (the_budget_goes_to_the_prefetches_that_gain_most_for_their_cost)
{
  assert_int_equal (CHOOSE (walk_at (1, 0, 700000, 100000, 64),
                            walk_at (2, 0, 700000, 200000, 64)),
                    1);
  assert_int_equal (chosen[0].name.frames[0], 2);
  /* A program that does little but wait is not held to it.  */
  assert_int_equal (CHOOSE (walk_at (1, 0, OTHERS, OTHERS, 64)), 1);
}
