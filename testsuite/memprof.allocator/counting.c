/* A malloc that counts its calls and passes them on unchanged, which the allocator's probe
   cannot tell from its own.  */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

static long calls;

#ifdef WRAP
void *__real_malloc (size_t);

void *
__wrap_malloc (size_t size)
{
  calls += size == 20;
  return __real_malloc (size);
}
#else
void *
malloc (size_t size)
{
  static void *(*next) (size_t);
  if (!next)
    next = (void *(*) (size_t)) dlsym (RTLD_NEXT, "malloc");
  calls += size == 20;
  return next (size);
}
#endif

static __attribute__ ((destructor)) void
finish (void)
{
  printf ("counted %ld\n", calls);
}
