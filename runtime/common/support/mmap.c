/* SPDX-License-Identifier: MIT */
/* mmap.c -- memory for the libraries' own tables, straight from mmap.  */
#include "runtime/common/support/mmap.h"
#include <errno.h>
#include <sys/mman.h>

void *
mp_alloc_pages (size_t size)
{
  int saved_errno = errno;
  void *pages = mmap (NULL, size, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  /* Most of it stays untouched.  */
  if (pages != MAP_FAILED)
    madvise (pages, size, MADV_NOHUGEPAGE);
  errno = saved_errno;
  return pages == MAP_FAILED ? NULL : pages;
}

void
mp_free_pages (void *pages, size_t size)
{
  int saved_errno = errno;
  if (pages)
    munmap (pages, size);
  errno = saved_errno;
}
