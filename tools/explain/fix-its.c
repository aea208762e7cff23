/* SPDX-License-Identifier: GPL-3.0-or-later */
/* fix-its.c -- the values of options that make a context cold.  */
#include "tools/explain/fix-its.h"

char *
lifetime_option (double seconds)
{
  /* The next run may be a little shorter.  */
  uint64_t ms = (uint64_t) (seconds * 900);
  return ms ? xasprintf ("--ave-lifetime-cold-threshold=%.3f",
                         (double) ms / 1000)
            : xstrdup ("--ave-lifetime-cold-threshold=0");
}

double
budget_for (const struct profile_view *view, uint64_t accesses)
{
  double needed = percent (accesses, view->totals->charged_accesses);
  return needed < 99.99 ? (double) (uint64_t) (100 * needed + 1) / 100 : 100;
}

const char *
where_options_go (const struct profile_view *view)
{
  return view->selected == MP_GROUPS_RULE
             ? " That option goes to 'memprof merge'."
             : " The compiler takes such an option as "
               "-fplugin-arg-memprof-NAME=VALUE.";
}
