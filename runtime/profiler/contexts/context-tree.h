/* SPDX-License-Identifier: MIT */
/* context-tree.h -- the allocation contexts, and how to find the current
   one.  */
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
     outside instrumented code.  */
  uint32_t call;
  /* The hint, or MP_NO_HINT.  */
  uint32_t hint;
  /* The next older context of the same call, or 0.  */
  uint32_t sibling;
  /* Whether a block of it is a stack, or was given to the kernel.  */
  _Atomic bool unseen;
  /* The accesses that no header counts: those to allocations that this process
     inherited through fork, and those that a header has no room for.  */
  _Atomic uint64_t other_accesses;
};

/* All the contexts, in chunks that are mapped on demand.  */
extern struct mp_context *mp_context_chunks[MP_CHUNKS];

/* The contexts from MP_FIRST_OWN_CONTEXT up to MP_CONTEXT_COUNT were created
   by this process.  Earlier ones were inherited through fork.  */
extern uint32_t mp_first_own_context, mp_context_count;

/* Return the record of CONTEXT.  */

static inline struct mp_context *
mp_context (uint32_t context)
{
  return &mp_context_chunks[context / MP_CHUNK_LENGTH]
                           [context % MP_CHUNK_LENGTH];
}

/* Return the context for this thread's context hash and HINT, and store it
   under KEY in ENTRY of SELF's cache.  Call this after mp_enter; it may leave
   and enter again.  */
extern uint32_t mp_resolve_context (struct mp_thread *self,
                                    struct mp_cached_context *entry,
                                    uint64_t key, unsigned hint);

/* Return the context hash of the caller, for the threads of an OpenMP region
   that it starts.  Those pass it to the second function, which returns their
   own.  */
extern MP_EXPORT uint64_t __memprof_current_context (void);
extern MP_EXPORT uint64_t __memprof_inherit_context (uint64_t hash);

/* In a forked child, mark all existing contexts as inherited.  If the fork
   INTERRUPTED a change of the tables, the arrays are still consistent but the
   maps are discarded.  */
extern void mp_inherit_contexts (bool interrupted);

#pragma GCC visibility pop

#endif
