/* SPDX-License-Identifier: GPL-3.0-or-later */
/* option-layout.cc -- check that the compiler's options lie where its headers
   said.

   A distribution may patch an option into a release.  That moves the others,
   and the passes would then read and write the wrong ones.  Variables that
   belong to no option come first in the structure, so they show here too.  */
#include "gimple/support/passes.h"

#include "plugin/loader/version-check.h"

char *
option_layout_mismatch ()
{
  size_t code = find_opt ("fcrossjumping", CL_COMMON);
  const mp_option_layout built
      = { N_OPTS, OPT_fcrossjumping,
          offsetof (gcc_options, x_flag_crossjumping) };
  const mp_option_layout running
      = { cl_options_count, code,
          code < cl_options_count ? cl_options[code].flag_var_offset : 0U };
  return mp_layout_mismatch (&built, &running);
}
