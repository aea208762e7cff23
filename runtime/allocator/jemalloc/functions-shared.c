/* SPDX-License-Identifier: MIT */
/* functions-shared.c -- find the functions of the shared jemalloc.  */
#include "runtime/allocator/jemalloc/functions.h"
#include "runtime/common/support/dlsym.h"
#include <dlfcn.h>
#include <jemalloc/jemalloc.h>
#include <stdbool.h>

/* Look up the functions that are needed before start-up.  All are looked up at
   the first allocation, since dlsym may itself be the first to call free.  */

static void
find_early_functions (void)
{
  mp_jemalloc.sallocx = MP_NEXT (sallocx);
  mp_jemalloc.mallocx = MP_NEXT (mallocx);
  mp_jemalloc.rallocx = MP_NEXT (rallocx);
  mp_jemalloc.dallocx = MP_NEXT (dallocx);
}

/* These stand in for the functions until the first call of any.  */

static void *
first_mallocx (size_t size, int flags)
{
  /* Before glibc 2.34 dlsym allocates, but can do without.  */
  static MP_THREAD_LOCAL volatile bool in_dlsym;
  if (in_dlsym)
    return NULL;
  in_dlsym = true;
  find_early_functions ();
  return mp_jemalloc.mallocx (size, flags);
}

static void *
first_rallocx (void *ptr, size_t size, int flags)
{
  find_early_functions ();
  return mp_jemalloc.rallocx (ptr, size, flags);
}

static void
first_dallocx (void *ptr, int flags)
{
  find_early_functions ();
  mp_jemalloc.dallocx (ptr, flags);
}

struct mp_jemalloc mp_jemalloc = { .mallocx = first_mallocx,
                                   .rallocx = first_rallocx,
                                   .dallocx = first_dallocx };

void *
mp_open_jemalloc (void)
{
  Dl_info info;
  return dladdr ((void *) MP_NEXT (mallocx), &info)
             ? dlopen (info.dli_fname, RTLD_LAZY | RTLD_NOLOAD)
             : NULL;
}

void
mp_find_jemalloc (void)
{
  void *library = mp_open_jemalloc ();
  if (library)
    {
      mp_jemalloc.malloc = (void *(*) (size_t)) dlsym (library, "malloc");
      mp_jemalloc.free = (void (*) (void *)) dlsym (library, "free");
    }
}
