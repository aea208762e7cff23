/* SPDX-License-Identifier: GPL-3.0-or-later */
/* json.h -- print a profile as JSON.  */
#ifndef MEMPROF_TOOLS_FORMAT_JSON_H
#define MEMPROF_TOOLS_FORMAT_JSON_H

#include "tools/support/profile-view.h"

/* Print the rows of VIEW on standard output.  */
extern void print_json (struct profile_view *view);

#endif
