/* SPDX-License-Identifier: GPL-3.0-or-later */
/* options.cc -- read the plugin's arguments.  */
#include "gimple/support/options.h"

#include "gimple/support/gcc-workarounds.h"

mp_options options;

bool
generating ()
{
  return options.values[MP_OPT_GENERATE].given && !in_lto_p;
}

bool
read_arguments (const plugin_name_args *info)
{
  bool valid = true;
  mp_options_init (&options);
  for (int i = 0; i < info->argc; i++)
    if (char *message = mp_options_set (&options, info->argv[i].key,
                                        untruncated_value (info->argv[i])))
      {
        error ("memprof: %s", message);
        free (message);
        valid = false;
      }
  if (const char *conflict = mp_rule_conflict (options.values, NULL))
    {
      error ("memprof: %s", conflict);
      valid = false;
    }
  if (flag_checking && !options.values[MP_OPT_VERIFY].given)
    mp_options_set (&options, mp_option_key (MP_OPT_VERIFY), NULL);
  return valid;
}

void
check_hint_values ()
{
  for (int type = 0; type < MP_TYPES; type++)
    if (char *problem = mp_check_hint_value (&options, (mp_type) type))
      {
        warning_at (UNKNOWN_LOCATION, 0, "memprof: %s", problem);
        free (problem);
      }
}
