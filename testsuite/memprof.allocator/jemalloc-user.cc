/* A program that mixes jemalloc's own interface with malloc and new.  It
   prints which of its idle allocations are cold.  */
#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>
#include <jemalloc/jemalloc.h>
#include <memprof.h>
#include <set>

const char *malloc_conf = "narenas:3";
void *volatile idle[3];

template <class Value>
static Value
read_control (const char *name)
{
  Value value;
  size_t size = sizeof value;
  assert (!mallctl (name, &value, &size, nullptr, 0));
  return value;
}

static unsigned
arena_of (void *ptr)
{
  unsigned arena;
  size_t size = sizeof arena;
  assert (!mallctl ("arenas.lookup", &arena, &size, &ptr, sizeof ptr));
  return arena;
}

/* Free allocations of SIZE with HINT in every way, and see that no later one
   is in the wrong heap, is too small or overlaps another.  */
static void
mix (size_t size, uint8_t hint, unsigned own_arena)
{
  auto allocate = [=] {
    return static_cast<char *> (memset (memprof_malloc (size, hint), 7, size));
  };
  for (int i = 0; i < 300; i++)
    {
      dallocx (allocate (), 0);
      sdallocx (allocate (), size, 0);
      operator delete (operator new (size, __hot_cold_t (hint)), size);
      free (mallocx (size, 0));

      char *ptr = allocate ();
      assert (sallocx (ptr, 0) >= nallocx (size, 0)
              && xallocx (ptr, size, 0, 0) >= size);
      memset (ptr, 7, sallocx (ptr, 0));
      arena_of (ptr);
      ptr = static_cast<char *> (
          rallocx (ptr, 3 * size + 99, MALLOCX_ZERO | MALLOCX_ALIGN (128)));
      assert ((uintptr_t) ptr % 128 == 0 && ptr[size - 1] == 7
              && !ptr[3 * size + 98]);
      free (ptr);

      ptr = static_cast<char *> (
          rallocx (allocate (), 40 * size + 999,
                   MALLOCX_ARENA (own_arena) | MALLOCX_TCACHE_NONE));
      assert (ptr[size - 1] == 7
              && (size > 1000 || arena_of (ptr) == own_arena));
      i % 2 ? free (realloc (ptr, size)) : dallocx (ptr, MALLOCX_TCACHE_NONE);
    }

  std::set<void *> seen;
  for (int i = 0; i < 600; i++)
    {
      void *ptr = i % 2 ? memprof_malloc (size, MEMPROF_NOTCOLD)
                        : mallocx (size, MALLOCX_TCACHE_NONE);
      assert (!memprof_is_cold (ptr) && seen.insert (ptr).second);
    }
  for (void *ptr : seen)
    free (ptr);
}

int
main ()
{
  idle[0] = malloc (100001);
  idle[1] = operator new (100002);
  idle[2] = mallocx (100003, 0);
  volatile long *busy = static_cast<long *> (calloc (64, 8));
  for (long i = 0; i < 3000000; i++)
    busy[i % 64] = i;
  printf ("cold: %d %d %d\n", memprof_is_cold (idle[0]),
          memprof_is_cold (idle[1]), memprof_is_cold (idle[2]));

  assert (read_control<unsigned> ("opt.narenas") == 3);
  uint64_t before = read_control<uint64_t> ("thread.allocated");
  idle[0] = memprof_malloc (300000, MEMPROF_NOTCOLD);
  assert (read_control<uint64_t> ("thread.allocated") >= before + 300000);
  unsigned own_arena = read_control<unsigned> ("arenas.create");
  for (size_t size : { 1, 8, 24, 128, 1000, 20000 })
    for (uint8_t hint : { MEMPROF_COLD, MEMPROF_NOTCOLD, 129 })
      mix (size, hint, own_arena);
  assert (!mallctl ("thread.tcache.flush", nullptr, nullptr, nullptr, 0));
}
