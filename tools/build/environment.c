/* SPDX-License-Identifier: GPL-3.0-or-later */
/* environment.c -- add to the lists in environment variables.  */

#include "tools/build/environment.h"

#include "profile/support/vec.h"

void
extend_variable (const char *variable, const char *first, const char *last)
{
  const char *old = getenv (variable);
  old = old ? old : "";
  char *value
      = concat (first, *old ? ":" : "", old, *last ? ":" : "", last, NULL);
  setenv (variable, value, true);
  free (value);
}
