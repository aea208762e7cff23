/* SPDX-License-Identifier: MIT */
/* system.h -- get pages from the kernel, and give them back.  COLD says that
   they are the cold page heap's.  These functions preserve errno.  */
#ifndef MEMPROF_RUNTIME_ALLOCATOR_HEAP_SYSTEM_H
#define MEMPROF_RUNTIME_ALLOCATOR_HEAP_SYSTEM_H
#include "runtime/allocator/heap/span.h"

#pragma GCC visibility push(hidden)

/* Return SIZE bytes at ALIGNMENT, which the page map can hold, or NULL.  They
   get huge pages if HUGE.  */
extern char *mp_system_map (size_t size, size_t alignment, bool huge,
                            bool cold);

/* Unmap the SIZE bytes at START, and return whether that worked.  */
extern bool mp_system_unmap (char *start, size_t size, bool cold);

/* Give the pages of the SIZE bytes at START back.  They stay mapped.  */
extern void mp_system_purge (char *start, size_t size, bool cold);

/* Make the huge page at START, which a purge has broken up, whole again.  */
extern void mp_system_collapse (char *start);

/* Prepare the SIZE clean bytes at START for use.  Return whether they are
   zeros.  */
extern bool mp_system_commit (char *start, size_t size, bool cold);

/* Move the SIZE bytes at START, which are not cold, to a mapping of NEW_SIZE.
   That gets huge pages if HUGE.  Return it, or NULL.  */
extern char *mp_system_remap (char *start, size_t size, size_t new_size,
                              bool huge);

#pragma GCC visibility pop
#endif
