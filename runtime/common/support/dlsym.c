/* SPDX-License-Identifier: MIT */
/* dlsym.c -- look up the functions that we interpose on.  */
#include "runtime/common/support/dlsym.h"
#include <dlfcn.h>
#include <errno.h>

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

/* Look up all the functions now.  It is not safe to call the dynamic linker
   later, in a signal handler or under one of our locks.  */

static __attribute__ ((constructor (101))) void
find_all_next (void)
{
  int saved_errno = errno;
  for (struct mp_next *next = __start_memprof_next; next < __stop_memprof_next;
       next++)
    mp_find_next (next);
  /* An older C library lacks some of them.  Hide that error from the
     program.  */
  dlerror ();
  errno = saved_errno;
}
