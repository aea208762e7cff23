/* SPDX-License-Identifier: GPL-3.0-or-later */
/* remarks.cc -- give remarks to -fopt-info, the dump file and the optimization
   record.  */
#include "gimple/support/remarks.h"

#include "gimple/support/tree-utils.h"

/* Print TEXT as a remark of KIND about WHERE.  WPA has no statements, and the
   summary keeps only names and numbers, so the location is made anew.  */

static void
print_remark (mp_remark_kind kind, mp_location where, const char *text)
{
  location_t location = UNKNOWN_LOCATION;
  if (where.file && *where.file)
    location
        = make_location_at (IDENTIFIER_POINTER (get_identifier (where.file)),
                            where.line, where.column, false);
  dump_flags_t flags = kind == MP_OPTIMIZED ? MSG_OPTIMIZED_LOCATIONS
                       : kind == MP_MISSED  ? MSG_MISSED_OPTIMIZATION
                                            : MSG_NOTE;
  dump_printf_loc (flags | MSG_PRIORITY_USER_FACING,
                   dump_user_location_t::from_location_t (location),
                   "memprof: %s\n", text);
}

mp_remark_sink *
remark_sink ()
{
  return dump_enabled_p () ? print_remark : NULL;
}

void
warn_of_profile (char *text)
{
  if (text)
    warning_at (UNKNOWN_LOCATION, OPT_Wmissing_profile, "memprof: %s", text);
  free (text);
}
