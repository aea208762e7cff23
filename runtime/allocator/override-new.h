/* SPDX-License-Identifier: MIT */
/* override-new.h -- operators new and delete.  Only the shared library has
   them.  */
#ifndef MEMPROF_RUNTIME_ALLOCATOR_OVERRIDE_NEW_H
#define MEMPROF_RUNTIME_ALLOCATOR_OVERRIDE_NEW_H

#include <stdbool.h>

#pragma GCC visibility push(hidden)

/* Look up where each operator goes on to, so that none has to call the dynamic
   linker later.  */
extern void mp_find_operators (void);

/* Return whether every operator ends in the C++ library's, and that in our
   malloc or free.  */
extern bool mp_operators_are_standard (void);

#pragma GCC visibility pop

#endif
