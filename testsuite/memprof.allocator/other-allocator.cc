/* Hinted allocations must reach the allocator whose free gets them.  Both of the
   program's own put a header before each allocation, and abort without it.  */
#include <cstdio>
#include <cstdlib>
#include <cstring>

enum { MAGIC = 0x5afe };

static inline void *
with_header (void *chunk, size_t size)
{
  size_t *header = static_cast<size_t *> (chunk);
  header[0] = MAGIC;
  header[1] = size;
  return header + 2;
}

static inline size_t *
header_of (void *ptr)
{
  size_t *header = static_cast<size_t *> (ptr) - 2;
  if (header[0] != MAGIC)
    abort ();
  return header;
}

#ifdef OWN_NEW
void *operator new (size_t size) { return with_header (malloc (size + 16), size); }
void operator delete (void *ptr) noexcept { free (header_of (ptr)); }
#endif

#ifdef OWN_MALLOC
extern "C" void *
malloc (size_t size)
{
  alignas (16) static char pool[1 << 22];
  static size_t used;
  used += (size + 31) / 16 * 16;
  return with_header (pool + used - (size + 31) / 16 * 16, size);
}

extern "C" void free (void *ptr) { if (ptr) header_of (ptr); }
extern "C" void *calloc (size_t count, size_t size) { return malloc (count * size); }
extern "C" void *realloc (void *ptr, size_t size)
{ return ptr ? memcpy (malloc (size), ptr, header_of (ptr)[1]) : malloc (size); }
#endif

#ifndef ONLY_ALLOCATOR
#include <memprof.h>

#ifdef TAKE_ADDRESSES
void *volatile addresses[2];
#endif

int
main ()
{
#ifdef TAKE_ADDRESSES
  addresses[0] = (void *) malloc;
  addresses[1] = (void *) free;
#endif
  void *ptr = operator new (100, __hot_cold_t (1));
  printf ("new is %scold\n", memprof_is_cold (ptr) ? "" : "not ");
  operator delete (ptr);
  operator delete[] (operator new[] (100, __hot_cold_t (1)));
  free (memprof_realloc (memprof_malloc (100, 1), 200, 1));
  free (reallocarray (malloc (100), 2, 100));
}
#endif
