/* SPDX-License-Identifier: MIT */
/* intercept-malloc.c -- the allocation functions that common/malloc-api.c does
   not define.  operator new need not be replaced, since the C++ library's
   calls malloc.  */
#include "profile/format/abi.h"
#include "runtime/common/malloc-api.h"
#include "runtime/common/public-api.h"
#include "runtime/common/support/interpose.h"
#include "runtime/common/thread-hint.h"
#include "runtime/profiler/contexts/context-tree.h"
#include "runtime/profiler/heap/allocations.h"
#include "runtime/profiler/heap/sample.h"
#include "runtime/profiler/heap/shadow.h"

MP_DEFINE (void *, malloc, size_t size)
{
  return mp_allocate (size, 1, mp_request_hint (size, 1), false);
}

MP_DEFINE (void, free, void *ptr)
{
  if (ptr)
    mp_release (ptr);
}

MP_ALIAS (__libc_malloc, malloc);
MP_ALIAS (__libc_free, free);
MP_ALIAS (cfree, free);

MP_DEFINE (size_t, malloc_usable_size, void *ptr)
{
  return ptr ? mp_usable_size (ptr) : 0;
}

/* Instrumented code calls this around libgcov's dump.  */
extern MP_EXPORT void __memprof_ignore_v1 (int ignore);

void
__memprof_ignore_v1 (int ignore)
{
  mp_ignore_allocations (ignore);
}

/* The profiler records every hint, for "memprof audit".  */
const bool mp_default_hint_is_plain = false;

void
mp_one_shot_hint_unused (uint8_t hint, enum mp_allocation_family family)
{
  (void) hint, (void) family;
}

int
memprof_is_cold (const void *pointer)
{
  const struct mp_header *header = mp_find_allocation ((uintptr_t) pointer);
  return header && mp_context_of (header)
         && mp_context (mp_context_of (header))->hint < MP_MIN_NOTCOLD_HINT;
}
