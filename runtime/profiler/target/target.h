/* target.h -- what the profiler's C code knows about each target.  */
#ifndef MEMPROF_TARGET_H
#define MEMPROF_TARGET_H

#include <stdint.h>

/* Return the return address for which an unwinder gave ADDRESS.  */
static inline const void *
mp_return_address (const void *address)
{
#ifdef __aarch64__
  /* libunwind gives one byte less here.  */
  return (const void *) (((uintptr_t) address + 3) & ~(uintptr_t) 3);
#else
  return address;
#endif
}

#endif
