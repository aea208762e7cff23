/* SPDX-License-Identifier: GPL-3.0-or-later */
/* formats.c -- searching and merging profiles.  */
#include "profile/indexed/lookup.h"
#include "profile/merge/merge.h"
#include "testsuite/unit/unit.h"
#include "testsuite/unit/world.h"

TEST (searches_agree_with_a_scan)
{
  for (uint64_t seed = 0; seed < 50; seed++)
    {
      struct world world;
      mp_indices wanted = { 0 };
      mp_indices frames = { 0 };
      world_init (&world, seed,
                  &(struct world_shape){ 3, 3, 60, 40, 0, true });
      uint32_t count = mp_profile_count (world.profile, MP_CONTEXTS);
      for (uint32_t i = 0; i < count; i++)
        {
          mp_profile_frames (world.profile,
                             mp_profile_context (world.profile, i).stack,
                             &wanted);
          size_t length = 1 + world_random (&world, wanted.length);
          struct mp_span found
              = mp_find_contexts (world.profile, wanted.at, length);
          for (uint32_t other = 0; other < count; other++)
            {
              mp_profile_frames (
                  world.profile,
                  mp_profile_context (world.profile, other).stack, &frames);
              bool starts_so = frames.length >= length
                               && !memcmp (frames.at, wanted.at,
                                           length * sizeof *frames.at);
              assert_int_equal (other - found.first < found.count, starts_so);
            }
        }
      MP_RELEASE (wanted);
      MP_RELEASE (frames);
      world_release (&world);
    }
}

TEST (sums_stop_at_the_largest_value)
{
  struct mp_merger merger;
  mp_merger_init (&merger);
  struct mp_context context
      = { .stack
          = mp_merge_stack (&merger, MP_FRAME_UNINSTRUMENTED, MP_NONE, false),
          .counters = { [MP_ACCESSES] = UINT64_MAX - 1, [MP_COUNT] = 1 } };
  mp_merge_context (&merger, &context);
  mp_merge_context (&merger, &context);
  assert_int_equal (merger.contexts.at[0].counters[MP_ACCESSES], UINT64_MAX);
  assert_int_equal (merger.contexts.at[0].counters[MP_COUNT], 2);
  mp_merger_release (&merger);
}
