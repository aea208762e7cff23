/* SPDX-License-Identifier: GPL-3.0-or-later */
/* reproducible.cc -- keep the build directory out of what is compiled.  */
#include "gimple/support/reproducible.h"

#include "plugin/support/options.h"

#include "file-prefix-map.h"

void
hide_path_arguments ()
{
  /* GCC copies its options into DW_AT_producer and into LTO objects, and no
     prefix map applies there.  The profile's digest still names it.  */
  for (unsigned i = 0; i < save_decoded_options_count; i++)
    if (save_decoded_options[i].opt_index == OPT_fplugin_arg_
        && mp_is_path_argument (
            save_decoded_options[i].orig_option_with_args_text))
      save_decoded_options[i].opt_index = OPT_SPECIAL_ignore;
}

const char *
recorded_path (const char *path)
{
  /* A remapped name would belong to the garbage collector.  */
  return IDENTIFIER_POINTER (get_identifier (remap_debug_filename (path)));
}

char *
unit_path ()
{
  char *real = lrealpath (main_input_filename);
  char *path = xstrdup (recorded_path (real));
  free (real);
  return path;
}
