/* SPDX-License-Identifier: GPL-3.0-or-later */
/* yaml.h -- print a profile as LLVM's YAML.  */
#ifndef MEMPROF_TOOLS_FORMAT_YAML_H
#define MEMPROF_TOOLS_FORMAT_YAML_H

#include "tools/support/profile-view.h"

/* Print the rows of VIEW on standard output.  */
extern void print_yaml (struct profile_view *view);

#endif
