/* SPDX-License-Identifier: GPL-3.0-or-later */
/* table.c -- print a profile as a summary and a ranked table.  */
#include "tools/format/table.h"
#include "tools/format/summary.h"
#include "tools/support/terminal.h"
#include <inttypes.h>

/* A narrower terminal gets only the first three columns of the table.  */
enum
{
  FULL_WIDTH = 72
};

void
print_table (struct profile_view *view, size_t hidden)
{
  bool wide = terminal_width () >= FULL_WIDTH;
  print_summary (view);
  if (mp_rule_is_groups (view->rule, view->totals))
    print_marks (view);
  if (!view->rows.length)
    {
      puts (view->all.contexts ? "\nNo context matches the filter."
                               : "\nThere are no contexts.");
      return;
    }
  printf ("\n%5s %-7s %14s", "rank", "type", "bytes");
  if (wide)
    printf (" %11s %14s %16s", "allocations", "accesses", "mean lifetime/s");
  putchar ('\n');
  for (size_t i = 0; i < view->rows.length; i++)
    {
      const struct row *row = &view->rows.at[i];
      struct mp_context context
          = mp_profile_context (view->profile, row->context);
      printf ("%5zu %-7s %14" PRIu64, i + 1, mp_type_name (row->type),
              context.counters[MP_BYTES]);
      if (wide)
        printf (" %11" PRIu64 " %14" PRIu64 " %16.3f",
                context.counters[MP_COUNT], context.counters[MP_ACCESSES],
                mean_lifetime (&context));
      putchar ('\n');
      print_stack (view, row->context);
    }
  if (hidden)
    printf ("\n%zu more; --top=0 lists them all.\n", hidden);
}
