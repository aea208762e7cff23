/* SPDX-License-Identifier: GPL-3.0-or-later */
/* frees.c -- free the blocks of each allocation function with each function
   that may.  */

#include <assert.h>
#include <malloc.h>
#include <memprof.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* NOLINTBEGIN(readability-redundant-declaration): only a newer glibc has
   these.  */
extern void free_sized (void *ptr, size_t size);
extern void free_aligned_sized (void *ptr, size_t alignment, size_t size);
/* NOLINTEND(readability-redundant-declaration) */
extern void *__libc_malloc (size_t size);
extern void __libc_free (void *ptr);

enum
{
  MAKERS = 7,
  TAKERS = 5,
  ALIGNMENT = 16
};

static void *
make (int how, size_t size)
{
  switch (how)
    {
    case 0:
      return malloc (size);
    case 1:
      return __libc_malloc (size);
    case 2:
      return aligned_alloc (ALIGNMENT, size);
    case 3:
      return reallocarray (NULL, 1, size);
    case 4:
      return pvalloc (size);
    default:
      return memprof_malloc (size, how == 5 ? MEMPROF_COLD : 129);
    }
}

static void
take (int how, void *block, size_t size)
{
  switch (how)
    {
    case 0:
      free (block);
      break;
    case 1:
      __libc_free (block);
      break;
    case 2:
      free_sized (block, size);
      break;
    case 3:
      free_aligned_sized (block, ALIGNMENT, size);
      break;
    default:
      free (reallocarray (block, 2, size));
    }
}

int
main (void)
{
  int pairs = 0;
  for (size_t size = ALIGNMENT; size < 4000000; size *= 8)
    for (int i = 0; i < MAKERS * TAKERS; i++, pairs++)
      {
        void *block = make (i % MAKERS, size);
        assert (malloc_usable_size (block) >= size);
        take (i / MAKERS, memset (block, 1, size), size);
      }
  printf ("%d pairs\n", pairs);
}
