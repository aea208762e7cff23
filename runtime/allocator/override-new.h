/* SPDX-License-Identifier: MIT */
/* override-new.h -- keep jemalloc's operators new and delete out of use.  */
#ifndef MEMPROF_RUNTIME_ALLOCATOR_OVERRIDE_NEW_H
#define MEMPROF_RUNTIME_ALLOCATOR_OVERRIDE_NEW_H

#pragma GCC visibility push(hidden)

/* Look up where each operator goes on to, so that none has to call the dynamic
   linker later.  Only the shared library has this.  */
extern void mp_find_operators (void);

#pragma GCC visibility pop

#endif
