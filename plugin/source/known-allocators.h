/* SPDX-License-Identifier: GPL-3.0-or-later */
/* known-allocators.h -- the allocation functions, and their hinted forms.  */
#ifndef MEMPROF_PLUGIN_SOURCE_KNOWN_ALLOCATORS_H
#define MEMPROF_PLUGIN_SOURCE_KNOWN_ALLOCATORS_H

#include "profile/support/vec.h"

__BEGIN_DECLS

/* A pair of these around a call lends a hint to all that it allocates:
   uint64_t __memprof_enter (int hint);
   void __memprof_leave (uint64_t entered);
 With MP_RAW_NO_HINT, or with 0 for ENTERED, they do nothing.  */
#define MP_ENTER_REGION "__memprof_enter"
#define MP_LEAVE_REGION "__memprof_leave"

enum mp_family
{
  MP_OPERATOR_NEW,
  MP_MALLOC_FAMILY,
  MP_REGION_ENTRY
};

struct mp_allocation_function
{
  const char *name;
  /* The form whose last argument is a hint, or NULL if this is one.  */
  const char *hinted_name;
  /* The bundled allocator's form, which takes a hint and then the address of
     the plain function, or NULL likewise.  */
  const char *forwarder;
  enum mp_family family;
  unsigned arguments;
};

/* Return the allocation function with the assembler name NAME, or NULL.  */
extern const struct mp_allocation_function *
mp_find_allocation_function (const char *name);

/* Return whether NAME is a form of operator delete.  */
extern bool mp_is_operator_delete (const char *name);

/* Return whether NAME is one of GCC's builtins for atomic accesses.  */
extern bool mp_is_atomic_builtin (const char *name);

__END_DECLS

#endif
