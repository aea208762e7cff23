/* forward.c -- the hinted functions of a library that leaves each request to
   the plain function, whoever defines it, with the hint on offer.  */
#include "runtime/forward.h"

void *
memprof_malloc (size_t size, uint8_t hint)
{
  return mp_forward_malloc (size, hint);
}

void *
memprof_calloc (size_t count, size_t size, uint8_t hint)
{
  return mp_forward_calloc (count, size, hint);
}

void *
memprof_realloc (void *block, size_t size, uint8_t hint)
{
  return mp_forward_realloc (block, size, hint);
}

void *
memprof_aligned_alloc (size_t alignment, size_t size, uint8_t hint)
{
  return mp_forward_aligned_alloc (alignment, size, hint);
}

int
memprof_posix_memalign (void **block, size_t alignment, size_t size,
                        uint8_t hint)
{
  return mp_forward_posix_memalign (block, alignment, size, hint);
}

void *
mp_direct_new (size_t size, size_t alignment, uint8_t hint)
{
  (void) size, (void) alignment, (void) hint;
  return NULL;
}

uint8_t
mp_hint_for_plain_new (uint8_t hint)
{
  return hint;
}
