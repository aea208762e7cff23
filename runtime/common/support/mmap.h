/* SPDX-License-Identifier: MIT */
/* mmap.h -- memory for the libraries' tables and heaps, without malloc.  */
#ifndef MEMPROF_RUNTIME_COMMON_SUPPORT_MMAP_H
#define MEMPROF_RUNTIME_COMMON_SUPPORT_MMAP_H

#include <stddef.h>
#include <unistd.h>

#pragma GCC visibility push(hidden)

/* Return the size of the system's pages.  */
static inline size_t
mp_page_size (void)
{
#ifdef __x86_64__
  return 4096;
#else
  return getpagesize ();
#endif
}

/* Return SIZE, rounded up to a multiple of UNIT, which is a power of two.  */
static inline size_t
mp_round_up (size_t size, size_t unit)
{
  return (size + unit - 1) & -unit;
}

/* Return SIZE zeroed bytes, or NULL.  This preserves errno.  */
extern void *mp_alloc_pages (size_t size);

/* Map SIZE bytes of whole pages at ALIGNMENT, a power of two.  Return them, or
   NULL with errno set.  */
extern void *mp_map_aligned (size_t size, size_t alignment);

/* Free the SIZE bytes at PAGES, which may be NULL.  This preserves errno.  */
extern void mp_free_pages (void *pages, size_t size);

#pragma GCC visibility pop

#endif
