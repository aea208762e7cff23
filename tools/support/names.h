/* SPDX-License-Identifier: GPL-3.0-or-later */
/* names.h -- the forms of a function's name that people read and type.  */
#ifndef MEMPROF_TOOLS_SUPPORT_NAMES_H
#define MEMPROF_TOOLS_SUPPORT_NAMES_H

#include <stdbool.h>

/* Return the name of SYMBOL for a list of frames, which the caller frees.  It
   has no parameters, and has its template arguments only if they are short and
   the function is not in the standard library.  */
extern char *listed_name (const char *symbol);

/* Return whether some form of the name of SYMBOL contains TEXT.  searchStacks
   in tools/page/state.js must agree.  */
extern bool name_contains (const char *symbol, const char *text);

/* Return whether SYMBOL is in the namespace std.  */
extern bool is_standard_symbol (const char *symbol);

#endif
