/* SPDX-License-Identifier: GPL-3.0-or-later */
/* partition.c -- choose the section of a variable.  */

#include "plugin/correlate/partition.h"

#include <string.h>

/* A variable with fewer accesses would only take cache lines from the busy
   ones.  */
#define MIN_HOT_ACCESSES 100

char *
mp_variable_name (const char *symbol, const char *function, const char *file)
{
  /* What follows a dot is a number that an edit would change.  */
  char *name = xstrndup (symbol, strcspn (symbol, "."));
  return !file ? name
               : reconcat (name, function ? function : "", function ? "." : "",
                           name, ":", lbasename (file), NULL);
}

/* Set *ENTRY to that of the variable whose name is the LENGTH bytes at NAME in
   PROFILE, or return false.  */

static bool
find_variable (struct mp_profile *profile, const char *name, size_t length,
               struct mp_entry *entry)
{
  for (uint32_t low = 0, high = mp_profile_count (profile, MP_VARIABLES);
       low < high;)
    {
      uint32_t middle = low + (high - low) / 2;
      *entry = mp_profile_entry (profile, MP_VARIABLES, middle);
      int order = strncmp (entry->string, name, length);
      if (!order && !entry->string[length])
        return true;
      if (order < 0)
        low = middle + 1;
      else
        high = middle;
    }
  return false;
}

const char *
mp_section_prefix (struct mp_profile *profile, const char *name)
{
  /* LLVM names no files, and counts hardware samples.  */
  bool is_llvm = mp_profile_totals (profile)->llvm_runs;
  struct mp_entry entry;
  if (!find_variable (profile, name, strcspn (name, is_llvm ? ":" : ""),
                      &entry))
    return NULL;
  return entry.values[0] >= (is_llvm ? 1 : MIN_HOT_ACCESSES) ? "hot"
         : entry.values[1]                                   ? NULL
                                                             : "unlikely";
}

char *
mp_section_name (const char *base, const char *prefix, const char *symbol)
{
  return concat (base, ".", prefix, ".", symbol, NULL);
}
