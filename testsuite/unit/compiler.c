/* SPDX-License-Identifier: GPL-3.0-or-later */
/* compiler.c -- which compilers a plugin suits.  */
#include "plugin/loader/version-check.h"
#include "testsuite/unit/unit.h"
#include <stdlib.h>
#include <string.h>

static const struct mp_compiler built
    = { "12.2.0", "20220819", "", "",
        "configure --with-pkgversion=12.2.0-14 --target=x86_64-linux-gnu" };

TEST (a_rebuild_of_the_same_release_suits)
{
  struct mp_compiler rebuilt
      = { "12.2.0", "20250101", "", "",
          "configure --target=x86_64-linux-gnu --with-pkgversion=12.2.0-15" };
  assert_null (mp_compiler_mismatch (&built, &rebuilt));
}

TEST (any_other_compiler_is_refused_with_what_differs)
{
  struct mp_compiler others[] = { built, built, built };
  static const char *const expected[]
      = { "release is '12.2.0', but this compiler's is '12.3.0'",
          "phase is '', but this compiler's is 'experimental'",
          "target is 'x86_64-linux-gnu', but this compiler's is 'avr'" };
  others[0].release = "12.3.0";
  others[1].phase = "experimental";
  others[2].configure_line = "configure --target=avr --prefix=/usr";
  for (size_t i = 0; i < sizeof others / sizeof *others; i++)
    {
      char *message = mp_compiler_mismatch (&built, &others[i]);
      assert_non_null (strstr (message, expected[i]));
      free (message);
    }
}
