/* SPDX-License-Identifier: GPL-3.0-or-later */
/* loads.h -- the loads that may wait for memory.  The profiling build and the
   hinted one must describe them in the same way.  */

#ifndef MEMPROF_GIMPLE_SOURCE_LOADS_H
#define MEMPROF_GIMPLE_SOURCE_LOADS_H

#include "gimple/support/gcc-common.h"

#include "gimple/source/inline-stack.h"

struct load
{
  gimple *statement;
  /* What it reads, in whole bytes.  */
  tree reference;
  /* As in a struct mp_table_load.  */
  unsigned field, words;
};

/* Set *LOADS to those of STATEMENT that may get a prefetch.  */
extern void find_loads (gimple *statement, vec<load> *loads);

/* Return the address of LOAD as an expression.  */
extern tree address_of (const load &load);

/* Set *SCOPES to the inline stack of LOAD, without what GCC has added.  */
extern void list_load_scopes (const load &load, vec<inlined_scope> *scopes);

/* Add to LOADS, which describes the loads of NODE before any optimization, the
   statements that their inline stacks may have.  */
extern void describe_loads (cgraph_node *node, mp_source_function *loads);

/* A test in the program that keeps an index inside an array.  */
struct array_bound
{
  /* The index is LOW and its limit HIGH, or the other way round.  So the array
     has a place for each of the next HIGH - LOW - SLACK values.  */
  tree low, high;
  int64_t slack;
  /* So many UNITS of that distance move the load by so many BYTES, which may
     be negative.  */
  int64_t units, bytes;
  /* If the test comes after the load and is for the next iteration: the test,
     and the edge back to the loop's header.  */
  gcond *test;
  edge latch;
};

/* Set *BOUNDS to those of LOAD, and return their directions as a set of enum
   mp_direction.  This needs the dominators.  */
extern unsigned find_array_bounds (const load &load, vec<array_bound> *bounds);

#endif
