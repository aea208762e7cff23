/* SPDX-License-Identifier: GPL-3.0-or-later */
/* unit.h -- what the unit tests share.  */
#ifndef MEMPROF_UNIT_H
#define MEMPROF_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* Define the test NAME, and add it to those that main runs.  */
#define TEST(name)                                                            \
  static void name (void **state);                                            \
  static __attribute__ ((constructor)) void add_##name (void)                 \
  {                                                                           \
    add_test ((struct CMUnitTest) cmocka_unit_test (name));                   \
  }                                                                           \
  static void name (__attribute__ ((unused)) void **state)

/* Add TEST to those that main runs.  */
extern void add_test (struct CMUnitTest test);

struct mp_merger;

/* Return the verified profile of MERGER, and release that.  */
extern struct mp_profile *open_merged (struct mp_merger *merger);

#endif
