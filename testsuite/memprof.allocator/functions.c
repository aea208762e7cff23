/* The C functions, with every kind of hint.  */
#include <assert.h>
#include <errno.h>
#include <malloc.h>
#include <memprof.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void
check (void *ptr, size_t size, size_t alignment, int cold)
{
  assert (ptr && (uintptr_t) ptr % alignment == 0 && memprof_is_cold (ptr) == cold);
  assert (malloc_usable_size (ptr) >= size);
  memset (ptr, 0xff, size);
  free (ptr);
}

static void
check_hint (uint8_t hint, size_t size)
{
  volatile size_t absurd = SIZE_MAX - 8;
  int cold = hint < 128;
  void *ptr;
  check (memprof_malloc (size, hint), size, 16, cold);
  char *zeros = memprof_calloc (size, 1, hint);
  assert (!size || (!zeros[0] && !memcmp (zeros, zeros + 1, size - 1)));
  check (zeros, size, 16, cold);
  check (memprof_aligned_alloc (8192, size, hint), size, 8192, cold);
  assert (!memprof_posix_memalign (&ptr, 64, size, hint));
  check (ptr, size, 64, cold);

  /* realloc keeps an allocation's heap, unless it has a hint to take.  */
  ptr = strcpy (memprof_realloc (NULL, 5, hint), "kept");
  ptr = realloc (ptr, size + 5);
  assert (memprof_is_cold (ptr) == cold);
  ptr = memprof_realloc (ptr, size + 5, 255 - hint);
  assert (memprof_is_cold (ptr) == !cold);
  errno = 0;
  assert (!memprof_realloc (ptr, absurd, hint) && errno == ENOMEM && !strcmp (ptr, "kept"));
  assert (!memprof_realloc (ptr, 0, hint));

  assert (!memprof_malloc (absurd, hint) && !memprof_calloc (absurd, 2, hint));
  assert (memprof_posix_memalign (&ptr, 24, 1, hint) == EINVAL);
  assert (memprof_posix_memalign (&ptr, 64, absurd, hint) == ENOMEM);
}

int
main (void)
{
  static const uint8_t hints[] = { 0, 1, 127, 128, 222, 255 };
  for (size_t i = 0; i < sizeof hints; i++)
    for (size_t size = 0; size < 30000000; size = size < 1100 ? size + 7 : 5 * size)
      check_hint (hints[i], size);
  /* These are kept, since every other one of a smaller size class would be aligned.  */
  for (size_t size = 0; size < 40; size++)
    {
      void *ptrs[] = { malloc (size / 4), calloc (1, size / 4), realloc (malloc (99), 1 + size / 5), aligned_alloc (8, 8),
                       memprof_malloc (size / 4, 1), realloc (memprof_malloc (99, 1), 1 + size / 5) };
      for (size_t i = 0; i < sizeof ptrs / sizeof *ptrs; i++)
        assert ((uintptr_t) ptrs[i] % 16 == 0);
    }
  check (malloc (0), 0, 16, 0);
  check (calloc (3, 5), 15, 16, 0);
  check (reallocarray (NULL, 3, 50), 150, 16, 0);
  check (memalign (100, 1), 1, 128, 0);
  check (valloc (1), 1, getpagesize (), 0);
  check (pvalloc (1), getpagesize (), getpagesize (), 0);
  check (strdup ("from the C library"), 1, 16, 0);
  free (NULL);
  return memprof_dump () + memprof_is_cold (NULL) + memprof_is_cold (hints);
}
