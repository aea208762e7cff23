/* SPDX-License-Identifier: MIT */
/* lifetimes.h -- remember when freed allocations lived.  */
#ifndef MEMPROF_RUNTIME_PROFILER_HEAP_LIFETIMES_H
#define MEMPROF_RUNTIME_PROFILER_HEAP_LIFETIMES_H

#include "runtime/profiler/state/threads.h"

#pragma GCC visibility push(hidden)

/* So many BYTES of a CONTEXT, which lived from the slice BIRTH up to the slice
   DEATH.  */
struct mp_lifetime
{
  uint32_t context, birth, death;
  uint64_t bytes;
};

/* Add LIFETIME, which has just ended, to those of SELF.  */
extern void mp_add_lifetime (struct mp_thread *self,
                             struct mp_lifetime lifetime);

/* Call VISIT with DATA for each lifetime that ended in the second half of the
   run, and for some earlier ones.  The world must be stopped.  */
extern void mp_visit_lifetimes (void (*visit) (struct mp_lifetime, void *),
                                void *data);

/* Forget all lifetimes.  The world must be stopped.  */
extern void mp_clear_lifetimes (void);

#pragma GCC visibility pop

#endif
