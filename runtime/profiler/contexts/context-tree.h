/* SPDX-License-Identifier: MIT */
/* context-tree.h -- the allocation contexts, and how to find the current one.
 */
#ifndef MEMPROF_RUNTIME_PROFILER_CONTEXTS_CONTEXT_TREE_H
#define MEMPROF_RUNTIME_PROFILER_CONTEXTS_CONTEXT_TREE_H

#include "runtime/profiler/state/counters.h"
#include "runtime/profiler/state/threads.h"
#include <stdbool.h>

#pragma GCC visibility push(hidden)

/* A call stack that allocates, together with the hint that it passes.  */
struct mp_context
{
  /* The index of its innermost call in the raw table of calls, or MP_RAW_NONE
   * outside instrumented code.  */
  uint32_t call;
  /* The hint, or MP_RAW_NO_HINT.  */
  uint32_t hint;
  /* The next older context of the same call, or 0.  */
  uint32_t sibling;
  /* This process's accesses to allocations that it inherited through fork.
   * They are kept here so that the parent's headers stay unwritten.  */
  _Atomic uint64_t inherited_accesses;
};

/* All the contexts, in chunks that are mapped on demand.  */
extern struct mp_context *mp_context_chunks[MP_CHUNKS];

/* The contexts from the first up to the second are this process's own.  */
extern uint32_t mp_first_own_context, mp_context_count;

/* Return the record of CONTEXT.  */

static inline struct mp_context *
mp_context (uint32_t context)
{
  return &mp_context_chunks[context / MP_CHUNK_LENGTH]
                           [context % MP_CHUNK_LENGTH];
}

/* Return the context for this thread's path and HINT, which ENTRY of SELF's
   cache lacks under KEY.  This leaves and enters again.  */
extern uint32_t mp_resolve_context (struct mp_thread *self,
                                    struct mp_cached_context *entry,
                                    uint64_t key, unsigned hint);

/* Make the contexts so far the parent's, in a forked child.  If the fork
   INTERRUPTED a change of the tables, the arrays are whole but the maps start
   afresh.  */
extern void mp_inherit_contexts (bool interrupted);

#pragma GCC visibility pop

#endif
