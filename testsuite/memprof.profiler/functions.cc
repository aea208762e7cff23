/* Each allocation function asks for its own size, and behaves as glibc's.  */
#include "check.h"
#include <cassert>
#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <malloc.h>
#include <memprof.h>
#include <new>
#include <unistd.h>

static void *
aligned (void *ptr, size_t alignment)
{
  assert (ptr && opaque ((uintptr_t) ptr) % alignment == 0);
  return ptr;
}

int
main ()
{
  void *ptr;
  free (aligned (malloc (101), 16));
  free (aligned (calloc (102, 1), 16));
  ptr = strcpy ((char *) realloc (nullptr, opaque (103)), "kept");
  ptr = reallocarray (ptr, 104, 1);
  ptr = realloc (realloc (ptr, 100000), 105);
  assert (!strcmp ((char *) ptr, "kept") && malloc_usable_size (ptr) >= 105);
  assert (!realloc (ptr, 0));
  free (aligned (memalign (256, 106), 256));
  free (aligned (aligned_alloc (4096, 107), 4096));
  assert (!posix_memalign (&ptr, 32, 108) && posix_memalign (&ptr, 24, 1) == EINVAL);
  free (realloc (aligned (ptr, 32), 109));
  free (aligned (valloc (110), 4096));
  operator delete (aligned (operator new (111), 16), 111);
  operator delete[] (aligned (operator new[] (112), 16));
  operator delete (aligned (operator new (113, std::nothrow), 16));
  operator delete[] (aligned (operator new[] (114, std::nothrow), 16));
  free (aligned (memprof_malloc (115, 1), 16));
  free (aligned (memprof_calloc (116, 1, 1), 16));
  free (aligned (memprof_aligned_alloc (64, 117, 1), 64));
  free (aligned (memprof_realloc (nullptr, 118, 1), 16));
  ptr = operator new (119, __hot_cold_t (1));
  assert (memprof_is_cold ((char *) ptr + 118) && !memprof_is_cold (&ptr));
  operator delete (aligned (operator new (128, std::align_val_t (128)), 128), std::align_val_t (128));

  size_t absurd = opaque (SIZE_MAX - 8);
  assert (!opaque ((size_t) malloc (absurd)) && errno == ENOMEM && !opaque ((size_t) calloc (absurd, 2)) && !memalign (64, absurd));
  ptr = malloc (70000);
  assert (!realloc (ptr, absurd) && malloc_usable_size (ptr) >= 70000);

  volatile char *huge = (char *) malloc (5UL << 30);
  huge[0] = 1;
  huge[(5UL << 30) - 1] = 1;
  volatile char *lasting = (char *) malloc (201);
  for (int i = 0; i < 1000; i++)
    lasting[0] = 0;
  usleep (300000);
  free (aligned (malloc (202), 16));
}
