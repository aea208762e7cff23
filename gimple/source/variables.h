/* SPDX-License-Identifier: GPL-3.0-or-later */
/* variables.h -- what the passes note of static variables.  */

#ifndef MEMPROF_GIMPLE_SOURCE_VARIABLES_H
#define MEMPROF_GIMPLE_SOURCE_VARIABLES_H

#include "gimple/support/gcc-common.h"

/* These attributes reach LTRANS.  A variable has its name in the profile in a
   profiling build, and the prefix of its section in a hinted one.  */
#define NAME_ATTRIBUTE "memprof variable"
#define PREFIX_ATTRIBUTE "memprof section"

/* Return the text in the attribute NAME of DECL, or NULL.  */
extern const char *attribute_text (tree decl, const char *name);

/* Give DECL the attribute NAME with TEXT.  */
extern void add_text (tree decl, const char *name, const char *text);

/* Return whether NODE is ordinary data, whose section is GCC's choice.  */
extern bool is_movable (varpool_node *node);

#endif
