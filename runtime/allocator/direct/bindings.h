/* SPDX-License-Identifier: MIT */
/* bindings.h -- which definition of a function the program's calls reach. Only
   the shared library has this.  If in doubt, the answer is no.  */
#ifndef MEMPROF_RUNTIME_ALLOCATOR_DIRECT_BINDINGS_H
#define MEMPROF_RUNTIME_ALLOCATOR_DIRECT_BINDINGS_H

#include <stdbool.h>

#pragma GCC visibility push(hidden)

/* Return whether calls of the function NAME reach ours first.  */
extern bool mp_binds_here (const char *name);

/* Return whether calls of the operator NAME end in the C++ library's.  */
extern bool mp_is_standard_operator (const char *name);

#pragma GCC visibility pop

#endif
