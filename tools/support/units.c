/* SPDX-License-Identifier: GPL-3.0-or-later */
/* units.c -- format quantities for people.  */
#include "tools/support/units.h"
#include <inttypes.h>
#include <stdio.h>

struct quantity
format_bytes (uint64_t bytes)
{
  struct quantity result;
  const char *prefix = "kMGTPE";
  double value = (double) bytes / 1000;
  /* The limit is where rounding would give 1000.0.  */
  for (; value >= 999.95; prefix++)
    value /= 1000;
  unsigned tenths = (unsigned) (20 * value + 1) / 2;
  if (bytes < 1000)
    snprintf (result.text, sizeof result.text, "%" PRIu64 " B", bytes);
  else
    snprintf (result.text, sizeof result.text, "%u.%u %cB", tenths / 10,
              tenths % 10, *prefix);
  return result;
}

struct quantity
format_count (uint64_t count, const char *noun)
{
  struct quantity result;
  snprintf (result.text, sizeof result.text, "%" PRIu64 " %s%s", count, noun,
            count == 1 ? "" : "s");
  return result;
}
