/* SPDX-License-Identifier: GPL-3.0-or-later */
/* find-accesses.h -- describe a statement's accesses to the heap.  */
#ifndef MEMPROF_GIMPLE_INSTRUMENT_FIND_ACCESSES_H
#define MEMPROF_GIMPLE_INSTRUMENT_FIND_ACCESSES_H

#include "gimple/source/loads.h"

#include "plugin/instrument/access-counters.h"

struct heap_access
{
  /* The statement, and a reference to the first byte that it accesses.  */
  gimple *statement;
  tree byte;
  /* The load that this is, unless that has no statement, and the directions of
     its bounds.  */
  load traced;
  unsigned bounds;
  /* Its place from the pointer on, and that of BYTE.  Then
     its size and its group.  */
  HOST_WIDE_INT offset, byte_offset;
  uint64_t bytes;
  uint32_t group;
};

/* The groups of COUNTERS refer to ALL by index.  */
struct function_accesses
{
  auto_vec<heap_access> all;
  mp_access_groups counters = {};
  /* Whether bounds can be found, and the loads of the current statement.  */
  bool with_loops;
  auto_vec<load, 4> loads;
};

/* Return whether STATEMENT really calls a function, which may count too.  */
extern bool leaves_function (gimple *statement);

/* Add the accesses of STATEMENT to FOUND.  */
extern void describe_accesses (function_accesses *found, gimple *statement);

/* Return the bytes from the base of REFERENCE to it, as if each variable index
   were 0.  If it is a bit-field, set *BYTES to those that it lies in.  */
extern HOST_WIDE_INT offset_in_base (tree reference, uint64_t *bytes);

/* Return whether ACCESS may read pointers from an array, so that each of its
   executions is to be seen.  */
extern bool reads_pointer_array (const heap_access &access);

/* Make CALL go to the library if it is to a string function.  */
extern void force_library_call (gcall *call);

#endif
