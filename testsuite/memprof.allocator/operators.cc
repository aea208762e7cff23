/* Every operator new takes a hint, and every operator delete returns memory to the
   cold heap.  */
#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <memprof.h>

extern "C" int
run ()
{
  const size_t size = 64;
  const std::align_val_t align{ 64 };
  const __hot_cold_t cold = __hot_cold_t (MEMPROF_COLD);
  int count = 0;
#define CHECK(form, new_arguments, delete_arguments)                         \
  for (int i = 0; i < 100; i++, count++)                                     \
    {                                                                        \
      void *ptr = operator new form new_arguments;                           \
      assert (memprof_is_cold (ptr));                                        \
      operator delete form delete_arguments;                                 \
      assert (!memprof_is_cold (malloc (size)));                             \
    }
#define CHECK_ALL(form)                                                      \
  CHECK (form, (size, cold), (ptr))                                          \
  CHECK (form, (size, cold), (ptr, size))                                    \
  CHECK (form, (size, std::nothrow, cold), (ptr, std::nothrow))              \
  CHECK (form, (size, align, cold), (ptr, align))                            \
  CHECK (form, (size, align, cold), (ptr, size, align))                      \
  CHECK (form, (size, align, std::nothrow, cold), (ptr, align, std::nothrow))
  CHECK_ALL ()
  CHECK_ALL ([])
  try { operator delete (operator new (1UL << 60)); }
  catch (const std::bad_alloc &) { printf ("%d pairs\n", count); }
  return 0;
}
