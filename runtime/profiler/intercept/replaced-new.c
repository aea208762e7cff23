/* SPDX-License-Identifier: MIT */
/* replaced-new.c -- notice an operator new that may hide allocations from the
   profile.  This decides only whether a message is printed.  */
#include "runtime/profiler/intercept/start.h"
#include "runtime/common/support/macros.h"
#include <dlfcn.h>
#include <stddef.h>

/* std::get_new_handler, which shows where the C++ library is.  This reference
   makes a program with a static copy of that library export it.  */
extern const char get_new_handler[] __asm__("_ZSt15get_new_handlerv")
    __attribute__ ((weak, visibility ("default")));

/* Return the base of the object that holds ADDRESS, or NULL.  */

static const void *
object_of (const void *address)
{
  Dl_info info;
  return address && dladdr (address, &info) ? info.dli_fbase : NULL;
}

bool
mp_new_is_replaced (void)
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
  const void *library = object_of (get_new_handler);
  bool replaced = false;
  for (size_t i = 0; i < MP_COUNT_OF (operators); i++)
    {
      const void *owner = object_of (dlsym (RTLD_DEFAULT, operators[i]));
      replaced |= owner && owner != library;
    }
  /* Hide a failed look-up from the program.  */
  dlerror ();
  return replaced;
}
