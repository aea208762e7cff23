/* SPDX-License-Identifier: MIT */
/* jemalloc-shared.c -- find the functions of the shared jemalloc.  */
#include "runtime/allocator/allocator.h"
#include <dlfcn.h>

void
mp_find_jemalloc (void)
{
  Dl_info info;
  void *library = dladdr (dlsym (RTLD_DEFAULT, "mallocx"), &info)
                      ? dlopen (info.dli_fname, RTLD_LAZY | RTLD_NOLOAD)
                      : NULL;
  void *quick_malloc = library ? dlsym (library, "malloc") : NULL;
  void *quick_free = library ? dlsym (library, "free") : NULL;
  if (quick_malloc && quick_free)
    {
      mp_routing.malloc = (void *(*) (size_t)) quick_malloc;
      mp_routing.free = (void (*) (void *)) quick_free;
    }
}
