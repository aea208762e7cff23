/* SPDX-License-Identifier: MIT */
/* symbols.h -- read the dynamic symbol tables of the loaded objects.  Nothing
   here allocates.  */
#ifndef MEMPROF_RUNTIME_COMMON_SUPPORT_SYMBOLS_H
#define MEMPROF_RUNTIME_COMMON_SUPPORT_SYMBOLS_H
#include <link.h>
#include <stdbool.h>

#pragma GCC visibility push(hidden)

/* Return the definition of NAME in OBJECT that comes after the one at AFTER,
   or the first if that is NULL; or return NULL.  A name has one for each
   version.  */
extern Elf64_Sym *mp_next_definition (const struct dl_phdr_info *object,
                                      const char *name,
                                      const Elf64_Sym *after);

/* Find the first object that may define NAME, which is the one that calls
   reach.  Store it in *OBJECT, and return whether there is one.  */
extern bool mp_find_definer (const char *name, struct dl_phdr_info *object);

/* Store the object that has this code, or the C library, in *OBJECT.  */
extern void mp_find_self (struct dl_phdr_info *object);
extern void mp_find_libc (struct dl_phdr_info *object);

#pragma GCC visibility pop
#endif
