/* SPDX-License-Identifier: GPL-3.0-or-later */
/* find-accesses.h -- describe a statement's accesses to the heap.  */
#ifndef MEMPROF_GIMPLE_INSTRUMENT_FIND_ACCESSES_H
#define MEMPROF_GIMPLE_INSTRUMENT_FIND_ACCESSES_H

#include "gimple/support/gcc-common.h"

#include "plugin/instrument/access-counters.h"

struct heap_access
{
  /* The statement, and a reference to the first byte that it accesses.  */
  gimple *statement;
  tree byte;
};

/* The groups of COUNTERS refer to ALL by index.  */
struct function_accesses
{
  auto_vec<heap_access> all;
  mp_access_groups counters = {};
};

/* Return whether STATEMENT really calls a function, which may count too.  */
extern bool leaves_function (gimple *statement);

/* Add the accesses of STATEMENT to FOUND.  */
extern void describe_accesses (function_accesses *found, gimple *statement);

/* Make CALL go to the library if it is to a string function.  */
extern void force_library_call (gcall *call);

#endif
