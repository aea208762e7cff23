/* SPDX-License-Identifier: GPL-3.0-or-later */
/* environment.h -- add to the lists in environment variables.  */

#ifndef MEMPROF_TOOLS_BUILD_ENVIRONMENT_H
#define MEMPROF_TOOLS_BUILD_ENVIRONMENT_H

/* Set VARIABLE to FIRST, its value so far and LAST, with colons between those
   that are not empty.  */
extern void extend_variable (const char *variable, const char *first,
                             const char *last);

#endif
