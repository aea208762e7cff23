/* Cold allocations of every form, which own-allocator.cc must get.  */
#include <cstdio>
#include <cstdlib>
#include <new>

extern long live_bytes;
struct Plain { char bytes[5056]; };
struct alignas (64) Aligned { char bytes[5056]; };

static void
stay_busy ()
{
  static long counters[8];
  volatile long *volatile busy = counters;
  for (long i = 0; i < 3000000; i++)
    busy[i % 8] = i;
  printf ("%ld bytes are live\n", *(volatile long *) &live_bytes);
}

extern "C" int
ENTRY ()
{
#ifdef WRAP
  void *aligned;
  void *volatile blocks[] = { malloc (5056), calloc (79, 64), aligned_alloc (64, 5056), realloc (malloc (64), 5056),
                              posix_memalign (&aligned, 64, 5056) ? nullptr : aligned };
  stay_busy ();
  for (void *block : blocks)
    free (block);
#else
  Plain *volatile plain = new Plain, *volatile nothrow = new (std::nothrow) Plain;
  Aligned *volatile aligned = new Aligned;
  char *volatile array = new char[5056];
  stay_busy ();
  delete plain;
  delete nothrow;
  delete aligned;
  delete[] array;
#endif
  return *(volatile long *) &live_bytes != 0;
}
