/* symbols.c -- ask the dynamic linker who defines what.  */
#include "runtime/support.h"
#include <dlfcn.h>

extern __attribute__ ((
    visibility ("hidden"))) struct mp_next __start_memprof_next[],
    __stop_memprof_next[];

void *
mp_find_next (struct mp_next *next)
{
  void *address = dlsym (RTLD_NEXT, next->name);
  /* The C library comes first if only a shared object links us.  */
  if (!address)
    address = dlsym (RTLD_DEFAULT, next->name);
  __atomic_store_n (&next->address, address, __ATOMIC_RELAXED);
  return address;
}

void
mp_find_all_next (void)
{
  for (struct mp_next *next = __start_memprof_next; next < __stop_memprof_next;
       next++)
    mp_find_next (next);
}

/* Return the base of the object that holds ADDRESS, or NULL.  */

static const void *
object_of (const void *address)
{
  Dl_info info;
  return address && dladdr (address, &info) ? info.dli_fbase : NULL;
}

bool
mp_new_is_replaced (const void *friend)
{
  static const char *const operators[]
      = { "_Znwm",
          "_Znam",
          "_ZnwmRKSt9nothrow_t",
          "_ZnamRKSt9nothrow_t",
          "_ZnwmSt11align_val_t",
          "_ZnamSt11align_val_t",
          "_ZnwmSt11align_val_tRKSt9nothrow_t",
          "_ZnamSt11align_val_tRKSt9nothrow_t" };
  const void *library
      = object_of (dlsym (RTLD_DEFAULT, "_ZSt15get_new_handlerv"));
  bool replaced = false;
  for (size_t i = 0; i < MP_COUNT_OF (operators); i++)
    {
      const void *owner = object_of (dlsym (RTLD_DEFAULT, operators[i]));
      replaced |= owner && owner != library && owner != object_of (friend);
    }
  /* A failed look-up is not the program's to see.  */
  dlerror ();
  return replaced;
}
