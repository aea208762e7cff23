/* SPDX-License-Identifier: GPL-3.0-or-later */
/* units.h -- format quantities for people.  */
#ifndef MEMPROF_TOOLS_SUPPORT_UNITS_H
#define MEMPROF_TOOLS_SUPPORT_UNITS_H

#include <stdint.h>

/* A formatted quantity.  It is returned by value, so that a call can be an
   argument of printf.  */
struct quantity
{
  char text[48];
};

/* Return BYTES rounded to a decimal unit, as in "1.2 MB".  */
extern struct quantity format_bytes (uint64_t bytes);

/* Return COUNT and then NOUN, which gets an "s" unless COUNT is 1.  */
extern struct quantity format_count (uint64_t count, const char *noun);

#endif
