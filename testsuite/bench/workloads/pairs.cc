/* Time allocations with their release.  Usage: pairs KIND
   KIND is malloc or new, then -notcold or -cold if HINTED is defined.  */
#include <cstdlib>
#include <cstring>
#ifdef HINTED
#include <memprof.h>
#endif

template <class Allocate, class Release>
static void
run (const char *wanted, const char *kind, Allocate allocate, Release release)
{
  static void *volatile blocks[16];
  for (long round = 0; round < 4000000 && !strcmp (wanted, kind); round++)
    {
      for (size_t i = 0; i < 16; i++)
        blocks[i] = allocate (64 + 12 * i);
      for (size_t i = 0; i < 16; i++)
        release (blocks[i], 64 + 12 * i);
    }
}

int
main (int, char **argv)
{
  auto c_free = [] (void *block, size_t) { free (block); };
  auto sized_delete
      = [] (void *block, size_t size) { operator delete (block, size); };
  run (
      argv[1], "malloc", [] (size_t size) { return malloc (size); }, c_free);
  run (
      argv[1], "new", [] (size_t size) { return operator new (size); },
      sized_delete);
#ifdef HINTED
  run (
      argv[1], "malloc-notcold",
      [] (size_t size) { return memprof_malloc (size, MEMPROF_NOTCOLD); },
      c_free);
  run (
      argv[1], "malloc-cold",
      [] (size_t size) { return memprof_malloc (size, MEMPROF_COLD); },
      c_free);
  run (
      argv[1], "new-notcold",
      [] (size_t size) {
        return operator new (size, __hot_cold_t (MEMPROF_NOTCOLD));
      },
      sized_delete);
  run (
      argv[1], "new-cold",
      [] (size_t size) {
        return operator new (size, __hot_cold_t (MEMPROF_COLD));
      },
      sized_delete);
#endif
}
