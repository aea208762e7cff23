/* SPDX-License-Identifier: MIT */
/* mmap.h -- memory for the libraries' tables and heaps, without malloc.  */
#ifndef MEMPROF_RUNTIME_COMMON_SUPPORT_MMAP_H
#define MEMPROF_RUNTIME_COMMON_SUPPORT_MMAP_H

#include <stddef.h>

#pragma GCC visibility push(hidden)

/* Return SIZE zeroed bytes, or NULL.  This preserves errno.  */
extern void *mp_alloc_pages (size_t size);

/* Map SIZE bytes of whole pages at ALIGNMENT, a power of two.  Return them, or
   NULL with errno set.  */
extern void *mp_map_aligned (size_t size, size_t alignment);

/* Free the SIZE bytes at PAGES, which may be NULL.  This preserves errno.  */
extern void mp_free_pages (void *pages, size_t size);

#pragma GCC visibility pop

#endif
