/* SPDX-License-Identifier: MIT */
/* dlsym.c -- look up the functions that we interpose on.  */
#include "runtime/common/support/dlsym.h"
#include "runtime/common/support/symbols.h"
#include <dlfcn.h>
#include <errno.h>

extern __attribute__ ((
    visibility ("hidden"))) struct mp_next __start_memprof_next[],
    __stop_memprof_next[];

/* Return the C library's own function NAME.  Before glibc 2.34, dlsym would
   call calloc.  */
static void *
find_in_libc (const char *name)
{
  struct dl_phdr_info libc;
  mp_find_libc (&libc);
  const Elf64_Sym *symbol = mp_next_definition (&libc, name, NULL);
  return symbol ? (void *) (libc.dlpi_addr + symbol->st_value) : NULL;
}

void *
mp_find_next (struct mp_next *next)
{
  bool in_libc = *next->name == *MP_IN_LIBC;
  void *address = in_libc ? find_in_libc (next->name + 1)
                          : dlsym (RTLD_NEXT, next->name);
  /* The C library comes first if only a shared object links us.  */
  if (!address && !in_libc)
    address = dlsym (RTLD_DEFAULT, next->name);
  __atomic_store_n (&next->address, address, __ATOMIC_RELAXED);
  return address;
}

/* Look up all the functions now.  It is not safe to call the dynamic linker
   later, in a signal handler or under one of our locks.  */

__attribute__ ((constructor (101))) void
mp_find_all_next (void)
{
  int saved_errno = errno;
  for (struct mp_next *next = __start_memprof_next; next < __stop_memprof_next;
       next++)
    mp_next_address (next);
  /* An older C library lacks some of them.  Hide that error from the
     program.  */
  dlerror ();
  errno = saved_errno;
}
