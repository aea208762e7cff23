/* SPDX-License-Identifier: GPL-3.0-or-later */
/* damage.c -- every reader, on truncated and on randomly damaged files.  */
#include "profile/import/open.h"
#include "profile/indexed/lookup.h"
#include "testsuite/fuzz/targets.h"
#include "testsuite/unit/unit.h"
#include "testsuite/unit/world.h"

enum
{
  ROUNDS = 1500
};

static const char *const binary_profiles[]
    = { "data/v1.memprofraw",
        "data/v2.memprofraw",
        "data/v3.memprofraw",
        "data/v1.memprof",
        "data/v3.memprof",

        "data/v2.memprof",
        "memprof.llvm/basic.v2.memprofdata",
        "memprof.llvm/basic.v3.full.memprofdata",
        "memprof.llvm/basic.v4.memprofdata" };

/* Return the bytes of the file NAME in the test suite.  */

static mp_buffer
stored (const char *name)
{
  mp_buffer bytes = { 0 };
  char *path = concat (TESTSUITE "/", name, NULL);
  FILE *stream = fopen (path, "re");
  assert_non_null (stream);
  for (int byte; (byte = getc (stream)) != EOF;)
    MP_PUSH (bytes, byte);
  fclose (stream);
  free (path);
  return bytes;
}

/* Change a few bytes of the nonempty BYTES, as WORLD's random numbers
   say.  */

static void
damage (struct world *world, mp_buffer *bytes)
{
  static const uint32_t numbers[]
      = { 0, 1, 0xffff, INT32_MAX, 0x80000000, UINT32_MAX - 1, UINT32_MAX };
  for (uint32_t left = 1 + world_random (world, 3); left; left--)
    {
      uint32_t at = world_random (world, bytes->length);
      uint32_t from = world_random (world, bytes->length);
      size_t room = bytes->length - (at > from ? at : from);
      switch (world_random (world, 4))
        {
        case 0:
          bytes->at[at] ^= 1 << world_random (world, 8);
          break;
        case 1:
          bytes->at[at] += world_random (world, 5) - 2;
          break;
        case 2:
          memcpy (bytes->at + at, &numbers[from % ARRAY_SIZE (numbers)],
                  room < 4 ? room : 4);
          break;
        default:
          memmove (bytes->at + at, bytes->at + from, room < 24 ? room : 24);
        }
    }
}

/* Give READ many damaged copies of VALID.  It must accept the original, and
   reject some of the copies.  */

static void
try_damage (const mp_buffer *valid,
            enum mp_status (*read) (const unsigned char *, size_t))
{
  struct world world = { .random = valid->length };
  mp_buffer bytes = { 0 };
  size_t rejected = 0;
  assert_int_equal (read (valid->at, valid->length), MP_OK);
  for (int round = 0; round < ROUNDS; round++)
    {
      bytes.length = 0;
      mp_write_bytes (&bytes, valid->at, valid->length);
      damage (&world, &bytes);
      rejected += read (bytes.at, bytes.length) != MP_OK;
    }
  assert_in_range (rejected, ROUNDS / 10, ROUNDS - 1);
  MP_RELEASE (bytes);
}

TEST (truncation_at_every_length_is_an_error)
{
  for (size_t i = 0; i < ARRAY_SIZE (binary_profiles); i++)
    {
      mp_buffer bytes = stored (binary_profiles[i]);
      assert_int_equal (fuzz_profile (bytes.at, 0), MP_EMPTY);
      for (size_t size = 1; size < bytes.length; size++)
        assert_int_equal (fuzz_profile (bytes.at, size), MP_TRUNCATED);
      MP_RELEASE (bytes);
    }
}

TEST (truncated_yaml_is_an_error_while_it_lacks_a_context)
{
  mp_buffer bytes = stored ("memprof.llvm/basic.yaml");
  size_t accepted_size = 0;
  for (size_t size = 1; size < bytes.length && !accepted_size; size += 7)
    if (fuzz_profile (bytes.at, size) == MP_OK)
      accepted_size = size;
  struct mp_input input
      = { .data = xmemdup (bytes.at, accepted_size, accepted_size),
          .size = accepted_size,
          .format = MP_FORMAT_YAML };
  struct mp_error error;
  struct mp_profile *profile = mp_profile_convert (&input, &error);
  assert_int_equal (mp_profile_count (profile, MP_CONTEXTS), 14);
  mp_profile_close (profile);
  MP_RELEASE (bytes);
}

TEST (damaged_profiles_are_rejected_or_harmless)
{
  for (size_t i = 0; i <= ARRAY_SIZE (binary_profiles); i++)
    {
      mp_buffer bytes = stored (i < ARRAY_SIZE (binary_profiles)
                                    ? binary_profiles[i]
                                    : "memprof.llvm/typed.yaml");
      try_damage (&bytes, fuzz_profile);
      MP_RELEASE (bytes);
    }
}

/* Check that a change to any byte of the indexed profile NAME is found.  */

static void
try_each_byte (const char *name)
{
  mp_buffer bytes = stored (name);
  for (size_t i = 0; i < bytes.length; i++)
    {
      mp_buffer image = { 0 };
      struct mp_error error;
      mp_write_bytes (&image, bytes.at, bytes.length);
      image.at[i] ^= 1;
      struct mp_profile *profile = mp_profile_from_image (&image, &error);
      /* The word after the version is unused.  */
      assert_int_equal (profile && mp_profile_verify (profile, &error),
                        i / 4 == 3);
      mp_profile_close (profile);
    }
  MP_RELEASE (bytes);
}

TEST (any_change_to_a_merged_profile_is_found)
{
  try_each_byte ("data/v1.memprof");
  try_each_byte ("data/v2.memprof");
  try_each_byte ("data/v3.memprof");
}

/* Check the subtree INDEX of PROFILE, which must be stored in preorder. Return
   the index after it.  */

static uint32_t
check_subtree (struct mp_profile *profile, uint32_t index)
{
  struct mp_rule_node node = mp_profile_rule_node (profile, index);
  assert_in_range (node.heap, 0, MP_HEAPS - 1);
  if (node.mark == MP_NONE)
    return index + 1;
  assert_true (node.mark < mp_profile_count (profile, MP_MARKS));
  assert_int_equal (node.absent, index + 1);
  assert_int_equal (node.present, check_subtree (profile, node.absent));
  return check_subtree (profile, node.present);
}

TEST (a_damaged_rule_is_noticed_or_is_still_a_tree)
{
  mp_buffer bytes = stored ("data/v2.memprof");
  size_t trees = 0;
  size_t rejected = 0;
  for (size_t i = 0; i < 3 * bytes.length; i++)
    {
      mp_buffer image = { 0 };
      struct mp_error error;
      mp_write_bytes (&image, bytes.at, bytes.length);
      image.at[i / 3] ^= 1 << i % 3;
      /* A compilation does not verify the profile.  */
      struct mp_profile *profile = mp_profile_from_image (&image, &error);
      if (!profile)
        continue;
      for (uint32_t j = 0; j < mp_profile_count (profile, MP_FRAMES); j++)
        {
          uint32_t root = mp_find_rule (profile, j).root;
          uint32_t mark = mp_find_mark (profile, j);
          assert_true (mark == MP_NONE || mark < MP_MAX_MARKS);
          trees += root != MP_NONE && check_subtree (profile, root) > root + 1;
        }
      rejected += !mp_profile_check (profile, &error);
      mp_profile_close (profile);
    }
  assert_true (trees && rejected);
  MP_RELEASE (bytes);
}

TEST (damaged_summaries_are_rejected_or_harmless)
{
  struct world world;
  mp_buffer bytes = { 0 };
  world_init (&world, 1, &(struct world_shape){ 6, 4, 30, 8, 3, true });
  world_match (&world);
  mp_summary_write (&world.summary, &world.options, &(mp_bindings){ 0 },
                    &bytes);
  for (size_t size = 0; size < bytes.length; size++)
    assert_int_not_equal (fuzz_summary (bytes.at, size), MP_OK);
  try_damage (&bytes, fuzz_summary);

  /* "make fuzz" starts from it.  */
  const char *path = getenv ("SUMMARY_SEED");
  FILE *seed = path ? fopen (path, "we") : NULL;
  if (seed)
    {
      fwrite (bytes.at, 1, bytes.length, seed);
      fclose (seed);
    }
  MP_RELEASE (bytes);
  world_release (&world);
}
