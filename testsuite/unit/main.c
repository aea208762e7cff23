/* SPDX-License-Identifier: GPL-3.0-or-later */
/* main.c -- run the unit tests.  */
#include "profile/support/vec.h"
#include "testsuite/unit/unit.h"

static MP_VEC (struct CMUnitTest) tests;

void
add_test (struct CMUnitTest test)
{
  MP_PUSH (tests, test);
}

int
main (void)
{
  return _cmocka_run_group_tests ("memprof", tests.at, tests.length, NULL,
                                  NULL)
         != 0;
}
