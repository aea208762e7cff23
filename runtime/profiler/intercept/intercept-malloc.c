/* SPDX-License-Identifier: MIT */
/* intercept-malloc.c -- the allocation functions that requests.c leaves to us.
   operator new needs no replacing, as the C++ library's calls malloc.  */
#include "runtime/common/support/interpose.h"
#include "runtime/profiler/heap/shadow.h"

MP_DEFINE (void *, malloc, size_t size)
{
  return mp_allocate (size, 1, mp_ambient_hint (size, 1), false);
}

MP_DEFINE (void, free, void *block)
{
  if (block)
    mp_release (block);
}

MP_DEFINE (size_t, malloc_usable_size, void *block)
{
  return block ? mp_usable_size (block) : 0;
}

/* An audit records every hint.  */
const unsigned mp_least_default_hint = MP_RAW_NO_HINT;

void
mp_offer_declined (uint8_t hint, enum mp_allocation_family family)
{
  (void) hint, (void) family;
}

int
memprof_is_cold (const void *pointer)
{
  const struct mp_header *header = mp_find_block ((uintptr_t) pointer);
  return header && mp_context_of (header)
         && mp_context (mp_context_of (header))->hint < MP_MIN_NOTCOLD_HINT;
}
