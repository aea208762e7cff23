/* SPDX-License-Identifier: GPL-3.0-or-later */
/* type-layout.h -- write the layout of a type as text.  */

#ifndef MEMPROF_GIMPLE_SOURCE_TYPE_LAYOUT_H
#define MEMPROF_GIMPLE_SOURCE_TYPE_LAYOUT_H

#include "gimple/support/gcc-common.h"

/* Return whether TYPE is a structure or a union that can have a layout.  */
extern bool has_layout (tree type);

/* Return that layout, as profile/format/layout.h describes it.  If FOLLOWED,
   more data comes after an object.  The caller frees the text.  */
extern char *describe_layout (tree type, bool followed);

#endif
