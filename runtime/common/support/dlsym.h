/* SPDX-License-Identifier: MIT */
/* dlsym.h -- find the definition of a function that ours interposes on.  */
#ifndef MEMPROF_RUNTIME_COMMON_SUPPORT_DLSYM_H
#define MEMPROF_RUNTIME_COMMON_SUPPORT_DLSYM_H

#include "runtime/common/support/macros.h"
#include <stddef.h>

#pragma GCC visibility push(hidden)

/* The next definition of a function in the dynamic linker's search order.  */
struct mp_next
{
  /* The name of the function.  */
  const char *name;
  /* Its address, or NULL until it has been looked up.  */
  void *address;
};

_Static_assert(sizeof (struct mp_next) == 16,
               "the section memprof_next is an array without padding");

/* Define VARIABLE for the function with the string NAME, in a section where
   dlsym.c finds it at start-up.  */
#define MP_DEFINE_NEXT(variable, name)                                        \
  static struct mp_next variable                                              \
      __attribute__ ((section ("memprof_next"), aligned (16)))                \
      = { name, NULL }

/* A name that starts with this is looked up in the C library alone.  */
#define MP_IN_LIBC "."

/* Look up all the functions that have not been.  */
extern void mp_find_all_next (void);

/* Find and return the address of NEXT.  */
extern void *mp_find_next (struct mp_next *next);

/* Return the address of NEXT.  */

static inline void *
mp_next_address (struct mp_next *next)
{
  void *address = __atomic_load_n (&next->address, __ATOMIC_RELAXED);
  return MP_UNLIKELY (!address) ? mp_find_next (next) : address;
}

/* The next definition of the function NAME.  */
#define MP_NEXT(name)                                                         \
  __extension__({                                                             \
    MP_DEFINE_NEXT (next_, #name);                                            \
    (__typeof__ (name) *) mp_next_address (&next_);                           \
  })

/* glibc's own definition of the allocation function NAME.  */
#define MP_LIBC(name)                                                         \
  __extension__({                                                             \
    MP_DEFINE_NEXT (next_, MP_IN_LIBC "__libc_" #name);                       \
    (__typeof__ (name) *) mp_next_address (&next_);                           \
  })

#pragma GCC visibility pop

#endif
