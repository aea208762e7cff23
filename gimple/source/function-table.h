/* SPDX-License-Identifier: GPL-3.0-or-later */
/* function-table.h -- describe each function, and keep that through LTO while
   profiling.  */
#ifndef MEMPROF_GIMPLE_SOURCE_FUNCTION_TABLE_H
#define MEMPROF_GIMPLE_SOURCE_FUNCTION_TABLE_H

#include "gimple/support/gcc-common.h"

#include "plugin/source/function.h"

/* Return the description of the function DECL, which the unit defines.  */
extern mp_source_function *describe_function (tree decl);

/* Keep the description of DECL, and whether it ALLOCATES, through LTO.  */
extern void mark_for_profiling (tree decl, bool allocates);

/* Likewise for the description of its loads.  */
extern void mark_loads_for_profiling (tree decl);

/* Note that the function DECL cannot allocate.  */
extern void mark_as_not_allocating (tree decl);

/* Return whether DECL was marked for profiling, and as not allocating.  */
extern bool marked_for_profiling (tree decl);
extern bool marked_as_not_allocating (tree decl);

/* Return the description of the function that DECL is or is a clone of, or
   NULL if the plugin never saw its source.  */
extern const mp_source_function *source_function (tree decl);

/* Return whether the function DECL is instrumented and may allocate.  */
extern bool needs_frames (tree decl);

#endif
