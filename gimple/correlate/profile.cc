/* SPDX-License-Identifier: GPL-3.0-or-later */
/* profile.cc -- open and close the profile that a unit is compiled with.  */
#include "gimple/correlate/profile.h"

#include "gimple/support/options.h"
#include "gimple/support/reproducible.h"
#include "plugin/correlate/correlate.h"
#include "profile/import/open.h"

mp_frame_map frame_map;

/* Stop, since the profile is of no use because of ERROR.  */

static void
reject_profile (const mp_error *error)
{
  fatal_error (UNKNOWN_LOCATION, "memprof: cannot use %qs: %s; %s",
               options.values[MP_OPT_USE].text, error->message,
               mp_error_fix_it (error));
}

/* Return LINE of the file PATH and set *LENGTH, or return NULL.  */

static const char *
read_line (const char *path, uint32_t line, size_t *length)
{
  if (line > INT_MAX)
    return NULL;
  auto text = get_source_line (path, (int) line);
  *length = text.length ();
  return text.get_buffer ();
}

void
open_profile ()
{
  mp_error error;
  frame_map.profile
      = mp_profile_open (options.values[MP_OPT_USE].text, &error);
  if (!frame_map.profile)
    reject_profile (&error);
  if (const char *conflict = mp_rule_conflict (
          options.values, mp_profile_totals (frame_map.profile)))
    fatal_error (UNKNOWN_LOCATION, "memprof: cannot use %qs: %s",
                 options.values[MP_OPT_USE].text, conflict);
  if (char *message
      = mp_settle_rule (&options, mp_profile_totals (frame_map.profile)))
    {
      if (mp_selected_rule (options.values, NULL) == MP_GROUPS_RULE)
        fatal_error (UNKNOWN_LOCATION, "memprof: %s", message);
      inform (UNKNOWN_LOCATION, "memprof: %s", message);
      free (message);
    }
  mp_apply_rule (frame_map.profile, options.values);
  frame_map.options = &options;
  frame_map.path = main_input_filename;
  frame_map.recorded_path = recorded_path (main_input_filename);
  frame_map.read_line = read_line;
  mp_begin_correlation (&frame_map);
}

void
close_profile ()
{
  mp_error error;
  if (!mp_profile_check (frame_map.profile, &error))
    reject_profile (&error);
  mp_frame_map_release (&frame_map);
  mp_profile_close (frame_map.profile);
  frame_map.profile = NULL;
}
