/* SPDX-License-Identifier: MIT */
/* jemalloc-shared.c -- find the functions of the shared jemalloc.  */
#include "runtime/allocator/allocate.h"
#include "runtime/allocator/find-jemalloc.h"
#include <dlfcn.h>

/* jemalloc has an operator new of its own, which does not call malloc and so
   would lose hints.  This reference makes the C++ library a dependency that is
   searched first, also in a C program that loads C++ code.  */
extern void *get_new_handler (void) __asm__("_ZSt15get_new_handlerv");
static void *(*const cxx_library) (void) __attribute__ ((used))
= get_new_handler;

void
mp_find_jemalloc (void)
{
  Dl_info info;
  void *library = dladdr (dlsym (RTLD_DEFAULT, "mallocx"), &info)
                      ? dlopen (info.dli_fname, RTLD_LAZY | RTLD_NOLOAD)
                      : NULL;
  void *jemalloc_malloc = library ? dlsym (library, "malloc") : NULL;
  void *jemalloc_free = library ? dlsym (library, "free") : NULL;
  if (jemalloc_malloc && jemalloc_free)
    {
      mp_dispatch.malloc = (void *(*) (size_t)) jemalloc_malloc;
      mp_dispatch.free = (void (*) (void *)) jemalloc_free;
    }
}
