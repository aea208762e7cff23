/* SPDX-License-Identifier: MIT */
/* page-table.h -- ask the kernel which pages are mapped.  */
#ifndef MEMPROF_RUNTIME_ALLOCATOR_COLD_PAGE_TABLE_H
#define MEMPROF_RUNTIME_ALLOCATOR_COLD_PAGE_TABLE_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#pragma GCC visibility push(hidden)

enum
{
  /* A read fault maps all the cached pages in an aligned window of this
     size.  */
  MP_WINDOW_BYTES = 64 << 10,
  /* A region is scanned in slices of this many windows.  */
  MP_SLICE_WINDOWS = 32,
  MP_SLICE_BYTES = MP_SLICE_WINDOWS * MP_WINDOW_BYTES
};

/* A set of the pages of a slice.  */
struct mp_page_set
{
  uint16_t windows[MP_SLICE_WINDOWS];
};

struct mp_mapped_pages
{
  /* The pages of a file, and the others.  If the kernel does not tell them
     apart, all count as the first.  */
  struct mp_page_set file, anonymous;
};

/* Get access to this process's page table, before the program can drop its
   privileges.  */
extern void mp_open_page_table (void);

/* Forget that access, since this is a forked child.  */
extern void mp_forget_page_table (void);

/* Store the mapped pages of the SIZE bytes at START, which are at most a
   slice, in *PAGES.  Return whether the kernel told.  */
extern bool mp_read_page_table (const char *start, size_t size,
                                struct mp_mapped_pages *pages);

#pragma GCC visibility pop
#endif
