/* SPDX-License-Identifier: GPL-3.0-or-later */
/* access-counters.c -- where a function counts its accesses.  */
#include "plugin/instrument/access-counters.h"
#include "testsuite/unit/unit.h"

static const char pointers[2];

TEST (accesses_through_one_pointer_count_together_up_to_a_call)
{
  struct mp_access_groups counters = { 0 };
  mp_add_access (&counters, 0, &pointers[0], false, 1);
  mp_add_access (&counters, 1, &pointers[1], true, 0);
  mp_add_access (&counters, 2, &pointers[1], false, 8);
  mp_add_access (&counters, 3, &pointers[0], true, 17);
  mp_close_groups (&counters);
  mp_add_access (&counters, 4, &pointers[0], true, 9);

  const struct mp_access_group expected[] = { { &pointers[0], 0, 4, 3 },
                                              { &pointers[1], 1, 1, 1 },
                                              { &pointers[0], 4, 2, 4 } };
  assert_int_equal (counters.groups.length, ARRAY_SIZE (expected));
  for (size_t i = 0; i < ARRAY_SIZE (expected); i++)
    assert_memory_equal (&counters.groups.at[i], &expected[i],
                         offsetof (struct mp_access_group, load)
                             + sizeof expected->load);
  MP_RELEASE (counters.groups);
}

TEST (a_weight_always_fits_an_immediate_operand)
{
  struct mp_access_groups counters = { 0 };
  for (uint32_t i = 0; i < 40; i++)
    mp_add_access (&counters, i, pointers, true, i % 2 ? UINT64_MAX : 8);
  assert_int_equal (counters.groups.length, 20);
  for (size_t i = 0; i < counters.groups.length; i++)
    assert_in_range (counters.groups.at[i].weight, 2, INT32_MAX);
  MP_RELEASE (counters.groups);
}

TEST (the_counter_is_unsaved_from_an_access_up_to_the_next_call)
{
  /* Blocks 1 to 3 are a loop, which leaves to a call.  */
  struct mp_counting_block blocks[7]
      = { [2].ends_counting = true, [5].calls = true };
  static const struct mp_arc arcs[] = { { 0, 1 }, { 1, 2 }, { 2, 3 }, { 3, 1 },
                                        { 1, 4 }, { 4, 5 }, { 5, 6 } };
  mp_find_unsaved (blocks, ARRAY_SIZE (blocks), arcs, ARRAY_SIZE (arcs));
  for (size_t i = 0; i < ARRAY_SIZE (blocks); i++)
    assert_int_equal (blocks[i].unsaved, i >= 1 && i <= 5);
}
