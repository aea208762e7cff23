/* Each hinted operator fails as the plain one does.  With an argument, fill the
   address space with cold allocations until a handler has to make room.  */
#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <memprof.h>

static int handled, failures;
static void *reserve;

static void
give_up ()
{
  handled++;
  free (reserve);
  std::set_new_handler (nullptr);
}

template <class Allocate>
static void
must_fail (Allocate allocate)
{
  std::set_new_handler (give_up);
  try { failures += !allocate (); }
  catch (const std::bad_alloc &) { failures++; }
  assert (handled == failures && !memprof_is_cold (malloc (1UL << 20)));
}

int
main (int argc, char **)
{
  if (argc > 1)
    {
      size_t cold = 0, after_handler = 0;
      reserve = malloc (50 << 20);
      std::set_new_handler (give_up);
      while (void *ptr = operator new (1 << 20, std::nothrow, __hot_cold_t (1)))
        {
          cold += memprof_is_cold (ptr);
          after_handler += handled;
        }
      assert (cold > 10 && handled == 1);
      return printf ("filled, with %zu more after the handler\n", after_handler) < 0;
    }

  const std::align_val_t align{ 64 };
  for (size_t size : { 1UL << 60, 1UL << 47 })
    for (__hot_cold_t hint : { __hot_cold_t (1), __hot_cold_t (128), __hot_cold_t (129) })
      {
        must_fail ([=] { return operator new (size, hint); });
        must_fail ([=] { return operator new[] (size, hint); });
        must_fail ([=] { return operator new (size, std::nothrow, hint); });
        must_fail ([=] { return operator new[] (size, std::nothrow, hint); });
        must_fail ([=] { return operator new (size, align, hint); });
        must_fail ([=] { return operator new[] (size, align, hint); });
        must_fail ([=] { return operator new (size, align, std::nothrow, hint); });
        must_fail ([=] { return operator new[] (size, align, std::nothrow, hint); });
      }
  printf ("%d failures\n", failures);
}
