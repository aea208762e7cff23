/* SPDX-License-Identifier: GPL-3.0-or-later */
/* pprof.h -- print a profile as pprof's protocol buffer.  */
#ifndef MEMPROF_TOOLS_FORMAT_PPROF_H
#define MEMPROF_TOOLS_FORMAT_PPROF_H

#include "tools/support/profile-view.h"

/* Print the rows of VIEW on standard output.  */
extern void print_pprof (struct profile_view *view);

#endif
