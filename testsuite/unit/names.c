/* SPDX-License-Identifier: GPL-3.0-or-later */
/* names.c -- hashes, names and locations.  */
#include "plugin/source/function.h"
#include "profile/support/demangle.h"
#include "profile/support/hash.h"
#include "profile/indexed/lookup.h"
#include "testsuite/unit/unit.h"
#include "plugin/source/callsite-ids.h"
#include "plugin/source/symbol-names.h"

TEST (blake3_has_the_published_values)
{
  /* BLAKE3's test vectors hash the bytes 0 to 250, repeated.  */
  static const struct
  {
    size_t size;
    uint64_t start;
  } vectors[] = { { 0, 0xaf1349b9f5f9a1a6 },    { 1, 0x2d3adedff11b61f1 },
                  { 1023, 0x10108970eeda3eb9 }, { 1024, 0x42214739f095a406 },
                  { 1025, 0xd00278ae47eb27b3 }, { 2048, 0xe776b6028c7cd22a },
                  { 2049, 0x5f4d72f40d7a5f82 }, { 3073, 0x7124b49501012f81 } };
  unsigned char input[3073];
  for (size_t i = 0; i < sizeof input; i++)
    input[i] = i % 251;
  for (size_t i = 0; i < ARRAY_SIZE (vectors); i++)
    assert_int_equal (__builtin_bswap64 (mp_blake3 (input, vectors[i].size)),
                      vectors[i].start);
}

TEST (ids_are_llvms)
{
  mp_buffer frames = { 0 };
  assert_int_equal (mp_guid ("main"), 0xdb956436e78dd5fa);
  mp_write_llvm_frame (&frames, mp_guid ("_Z4leafv"), 1, 10);
  assert_int_equal (mp_blake3 (frames.at, frames.length),
                    10463283947110149325U);
  mp_write_llvm_frame (&frames, mp_guid ("_Z3midv"), 1, 10);
  mp_write_llvm_frame (&frames, mp_guid ("main"), 1, 7);
  assert_int_equal (mp_blake3 (frames.at, frames.length),
                    1912232952841196469U);
  MP_RELEASE (frames);
}

/* Require that NAME is EXPECTED, and free it.  */

static void
expect_name (char *name, const char *expected)
{
  assert_string_equal (name, expected);
  free (name);
}

TEST (variants_and_clones_share_a_name)
{
  expect_name (mp_canonical_name ("*grow.part.0.memprof.2", false), "grow");
  expect_name (mp_canonical_name ("main._omp_fn.0.lto_priv.0", false),
               "main._omp_fn.0");
  expect_name (mp_canonical_name ("_ZN4AC1BC2Ev", true), "_ZN4AC1BC4Ev");
  expect_name (mp_canonical_name ("_ZN2D1D0Ev", true), "_ZN2D1D4Ev");
  expect_name (mp_canonical_name ("_ZN1BCI21AEi", true), "_ZN1BCI41AEi");
  expect_name (mp_canonical_name ("_ZN2C1C4Ev", true), "_ZN2C1C4Ev");
}

TEST (names_are_shortened_and_stay_text)
{
  expect_name (mp_demangle ("_ZNSt6vectorIcSaIcEE7reserveEm", true),
               "std::vector<>::reserve");
  expect_name (
      mp_demangle ("_ZNSt6vectorIcSaIcEE7reserveEm", false),
      "std::vector<char, std::allocator<char> >::reserve(unsigned long)");
  expect_name (mp_demangle ("_ZN1AIiElsEi", true), "A<>::operator<<");
  expect_name (mp_demangle ("bell\a\033[2J", true), "bell??[2J");
}

TEST (calls_move_only_to_free_columns)
{
  struct mp_source_function function = { .line = 1, .column = 5 };
  const struct mp_line_column written[] = { { 2, 7 },
                                            { 2, 7 },
                                            { 2, 7 },
                                            { 2, 8 },
                                            { 3, 7 },
                                            { 1, 5 },
                                            { 4, MP_MAX_COLUMN },
                                            { 4, MP_MAX_COLUMN } };
  const struct mp_line_column spread[] = { { 2, 7 },
                                           { 2, 9 },
                                           { 2, 10 },
                                           { 2, 8 },
                                           { 3, 7 },
                                           { 1, 6 },
                                           { 4, MP_MAX_COLUMN },
                                           { 4, MP_MAX_COLUMN } };
  struct mp_body_call calls[ARRAY_SIZE (written)] = { 0 };
  for (size_t i = 0; i < ARRAY_SIZE (calls); i++)
    calls[i].location = written[i];
  mp_add_body (&function, calls, ARRAY_SIZE (calls));
  for (size_t i = 0; i < ARRAY_SIZE (calls); i++)
    assert_memory_equal (&calls[i].location, &spread[i], sizeof *spread);
  mp_release_body (&function);
}
