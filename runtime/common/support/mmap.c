/* SPDX-License-Identifier: MIT */
/* mmap.c -- memory for the libraries' tables and heaps, without malloc.  */
#include "runtime/common/support/mmap.h"
#include <errno.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

void *
mp_map_aligned (size_t size, size_t alignment)
{
  size_t page = getpagesize ();
  size_t padding = alignment > page ? alignment - page : 0;
  /* Without MAP_NORESERVE, fork would have to reserve it all again.  */
  char *mapping = mmap (NULL, size + padding, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapping == MAP_FAILED)
    return NULL;
  size_t lead = -(uintptr_t) mapping & (alignment - 1);
  if (lead)
    munmap (mapping, lead);
  if (padding != lead)
    munmap (mapping + lead + size, padding - lead);
  return mapping + lead;
}

void *
mp_alloc_pages (size_t size)
{
  int saved_errno = errno;
  void *pages = mp_map_aligned (size, 1);
  /* Most of it stays untouched.  */
  if (pages)
    madvise (pages, size, MADV_NOHUGEPAGE);
  errno = saved_errno;
  return pages;
}

void
mp_free_pages (void *pages, size_t size)
{
  int saved_errno = errno;
  if (pages)
    munmap (pages, size);
  errno = saved_errno;
}
