/* SPDX-License-Identifier: MIT */
/* hinted-api.h -- pass on a request whose hint is written by hand.

   hinted-malloc.c and operator-new.c call the plain function that the dynamic
   linker finds, so new_handler and bad_alloc work as without hints.  The
   fallback library has them too.  It drops the hints, since it must do without
   thread-local variables.  */

#ifndef MEMPROF_RUNTIME_COMMON_HINTED_API_H
#define MEMPROF_RUNTIME_COMMON_HINTED_API_H

#include "runtime/common/public-api.h"

/* Return how many bytes of PTR may be used, which operator new has returned
   for SIZE.  */
extern size_t mp_new_capacity (const void *ptr, size_t size);

/* Call PLAIN with ARGUMENTS and HINT.  It has the forwarder NAME.  */
#ifdef MP_FALLBACK
#define MP_FORWARD(name, arguments, hint, plain)                              \
  ((void) (hint), plain arguments)
#else
#include "runtime/common/forward.h"

#define MP_FORWARD(name, arguments, hint, plain)                              \
  __memprof_forward_##name (MP_UNWRAP arguments, hint, plain)
#endif

#endif
