/* The functions of <malloc.h> that tune the heap or report on it.  */
#include "memory.h"
#include <errno.h>
#include <malloc.h>
#include <memprof.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

enum
{
  COUNT = 14000,
  SIZE = 256
};

/* What is freed here stays below the threshold that main sets.  */
static void
check_heap (uint8_t hint)
{
  static void *all[COUNT];
  size_t start = mallinfo2 ().uordblks;
  for (int i = 0; i < COUNT; i++)
    all[i] = memset (memprof_malloc (SIZE, hint), 1, SIZE);
  struct mallinfo2 full = mallinfo2 ();
  assert (full.uordblks - start > 3 * MIB && full.uordblks - start < 4 * MIB);
  assert (full.arena == full.uordblks + full.fordblks
          && mallinfo ().uordblks > 3 * MIB);
  for (int i = 0; i < COUNT; i++)
    free (all[i]);

  long untrimmed = RESIDENT ();
  assert (malloc_trim (0) == 1 && malloc_trim (0) == 0);
  assert (RESIDENT () < untrimmed - 3 * MIB
          && mallinfo2 ().uordblks < start + MIB / 16);

  /* Locked pages cannot be returned, which must not show in errno.  */
  size_t page = getpagesize ();
  char *locked = memprof_aligned_alloc (page, 16 * MIB, hint);
  char *shrunk = memprof_realloc (locked, 4 * page, hint);
  assert (shrunk == locked || memprof_is_cold (shrunk) == (hint < 128));
  locked = memprof_aligned_alloc (page, 16 * MIB, hint);
  assert (!mlock (locked, page) && !mlock (shrunk, 1));
  errno = EDOM;
  free (locked);
  assert (!realloc (shrunk, 0));
  malloc_trim (0);
  assert (errno == EDOM);
  munlockall ();
}

int
main (void)
{
  assert (mallopt (M_ARENA_MAX, 1) == 1
          && mallopt (M_TRIM_THRESHOLD, 8 * MIB) == 1);
  check_heap (MEMPROF_COLD);
  check_heap (MEMPROF_NOTCOLD);
  assert (malloc (50 * MIB) && malloc_info (1, stdout) == EINVAL
          && !malloc_info (0, stdout));
  fflush (stdout);
  malloc_stats ();
  return 0;
}
