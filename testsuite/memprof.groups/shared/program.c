/* Two programs, whose one mark means cold in the FIRST and busy in the SECOND.  */
#include "check.h"
#include <dlfcn.h>
#include <stdlib.h>

#ifdef OPEN
static void *(*allocate) (size_t);
#else
extern void *allocate (size_t size);
#endif

NOINLINE void *get (size_t size) { return allocate (size); }

int
main (void)
{
#ifdef OPEN
  allocate = dlsym (dlopen ("./libshared.so", RTLD_NOW), "allocate");
#endif
#ifdef FIRST
  COLD (get (100000), 100000);
  BUSY (get (100000), 100000);
  BUSY (get (100000), 100000);
#else
  /* The library was built for the other profile, so it places none of these.  */
  BUSY (get (100000), 100000);
  COLD (get (100000), 100000);
  COLD (get (100000), 100000);
  COLD (malloc (100000), 100000);
#endif
}
