/* SPDX-License-Identifier: GPL-3.0-or-later */
/* demangle.h -- demangle function names for display.  */
#ifndef MEMPROF_PROFILE_SUPPORT_DEMANGLE_H
#define MEMPROF_PROFILE_SUPPORT_DEMANGLE_H

#include <stdbool.h>

/* Return the source name of the function with the linkage name NAME, in
   memory that the caller frees.  BRIEF leaves out parameters and template
   arguments.  Control characters become question marks.  */
extern char *mp_demangle (const char *name, bool brief);

/* Replace the control characters of TEXT by question marks, and return it.  */
extern char *mp_printable (char *text);

#endif
