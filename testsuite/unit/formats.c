/* formats.c -- reading, searching and merging profiles, sound and damaged.  */
#include "profile/hash.h"
#include "profile/indexed-format.h"
#include "profile/lookup.h"
#include "profile/merge.h"
#include "testsuite/unit/unit.h"
#include "testsuite/unit/world.h"

/* Return the stored profile NAME.  */

static struct mp_input
stored (const char *name)
{
  struct mp_input input;
  struct mp_error error;
  char *path = concat (DATA_FOLDER "/", name, NULL);
  assert_true (mp_input_open (&input, path, &error));
  free (path);
  return input;
}

/* Read all of the indexed profile in the SIZE bytes at DATA, without verifying
   it, as a compilation may.  */

static void
read_lazily (const unsigned char *data, size_t size)
{
  mp_buffer image = { 0 };
  mp_indices frames = { 0 };
  struct mp_error error;
  mp_write_bytes (&image, data, size);
  struct mp_profile *profile = mp_profile_adopt (&image, &error);
  for (uint32_t i = 0; profile && i < mp_profile_count (profile, MP_CONTEXTS);
       i++)
    {
      mp_profile_frames (profile, mp_profile_context (profile, i).stack,
                         &frames);
      mp_find_contexts (profile, frames.at, frames.length);
      mp_find_units (profile, "app_leaf.cc");
      for (size_t frame = 0; frame < frames.length; frame++)
        mp_frame_id (profile, frames.at[frame]);
    }
  MP_RELEASE (frames);
  mp_profile_close (profile);
}

/* Merge and write the SIZE bytes at DATA, from memory of just that size.
   Return what is wrong with them.  */

static enum mp_status
merge_bytes (const unsigned char *data, size_t size)
{
  struct mp_input input = { .data = xmemdup (data, size, size), .size = size };
  struct mp_error error = { MP_OK, "" };
  struct mp_merger merger;
  mp_buffer image = { 0 };
  mp_merger_init (&merger);
  if (mp_input_identify (&input, &error)
      && mp_merge_input (&merger, &input, &error))
    mp_merger_write (&merger, &image);
  mp_input_close (&input);
  mp_merger_release (&merger);
  MP_RELEASE (image);
  return error.status;
}

TEST (truncation_at_every_length_is_an_error)
{
  static const char *const names[] = { "v1.memprofraw", "v1.memprof" };
  for (size_t i = 0; i < ARRAY_SIZE (names); i++)
    {
      struct mp_input input = stored (names[i]);
      for (size_t size = 0; size <= input.size; size++)
        assert_int_equal (merge_bytes (input.data, size), !size ? MP_EMPTY
                                                          : size < input.size
                                                              ? MP_TRUNCATED
                                                              : MP_OK);
      mp_input_close (&input);
    }
}

TEST (damage_is_found_or_harmless)
{
  static const unsigned char values[] = { 0, 1, 2, 0x7f, 0xff };
  for (int indexed = 0; indexed < 2; indexed++)
    {
      struct mp_input input
          = stored (indexed ? "v1.memprof" : "v1.memprofraw");
      unsigned char *bytes = xmemdup (input.data, input.size, input.size);
      size_t refused = 0;
      for (size_t i = MP_DIGESTED_OFFSET; i < input.size;
           bytes[i] = input.data[i], i++)
        for (size_t value = 0; value < sizeof values; value++)
          {
            bytes[i] = values[value];
            memcpy (bytes, input.data, MP_DIGESTED_OFFSET);
            enum mp_status status = merge_bytes (bytes, input.size);
            refused += status != MP_OK;
            if (!indexed || bytes[i] == input.data[i])
              continue;
            assert_int_equal (status, MP_DAMAGED);
            /* With a digest that fits, each record's own checks must do.  */
            uint64_t digest = mp_hash_bytes (bytes + MP_DIGESTED_OFFSET,
                                             input.size - MP_DIGESTED_OFFSET);
            memcpy (bytes + MP_DIGEST_OFFSET, &digest, sizeof digest);
            merge_bytes (bytes, input.size);
            read_lazily (bytes, input.size);
          }
      assert_true (refused > input.size / 8);
      free (bytes);
      mp_input_close (&input);
    }
}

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
      = { .stack = mp_merge_stack (&merger, MP_FRAME_FOREIGN, MP_NONE, false),
          .counters = { [MP_ACCESSES] = UINT64_MAX - 1, [MP_COUNT] = 1 } };
  mp_merge_context (&merger, &context);
  mp_merge_context (&merger, &context);
  assert_int_equal (merger.contexts.at[0].counters[MP_ACCESSES], UINT64_MAX);
  assert_int_equal (merger.contexts.at[0].counters[MP_COUNT], 2);
  mp_merger_release (&merger);
}
