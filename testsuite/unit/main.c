/* SPDX-License-Identifier: GPL-3.0-or-later */
/* main.c -- run the unit tests.  */
#include "profile/merge/merge.h"
#include "testsuite/unit/unit.h"

static MP_VEC (struct CMUnitTest) tests;

void
add_test (struct CMUnitTest test)
{
  MP_PUSH (tests, test);
}

struct mp_profile *
open_merged (struct mp_merger *merger)
{
  mp_buffer image = { 0 };
  struct mp_error error;
  mp_merger_write (merger, &image);
  mp_merger_release (merger);
  struct mp_profile *profile = mp_profile_from_image (&image, &error);
  assert_true (profile && mp_profile_verify (profile, &error));
  return profile;
}

int
main (void)
{
  return _cmocka_run_group_tests ("memprof", tests.at, tests.length, NULL,
                                  NULL)
         != 0;
}
