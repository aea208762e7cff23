/* symbols.c -- ask the dynamic linker who defines what.  */
#include "runtime/support.h"
#include <dlfcn.h>

void *
mp_find_next (void **cache, const char *name)
{
  void *next = dlsym (RTLD_NEXT, name);
  /* The C library comes first if only a shared object links us.  */
  if (!next)
    next = dlsym (RTLD_DEFAULT, name);
  __atomic_store_n (cache, next, __ATOMIC_RELAXED);
  return next;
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
