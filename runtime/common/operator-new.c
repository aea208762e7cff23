/* SPDX-License-Identifier: MIT */
/* operator-new.c -- the eight hinted forms of operator new, for hints that are
   written by hand.  Each goes to the plain operator that the dynamic linker
   finds, so new_handler and bad_alloc work as without hints.  */
#include "runtime/common/forward.h"
#include "runtime/common/public-api.h"
#include "runtime/common/support/interpose.h"
#include "runtime/common/support/macros.h"
#include <stdlib.h>

/* Allocate SIZE bytes at ALIGNMENT for a program that has no plain operator
   new.  On failure return NULL if NOTHROW is not, and else abort.  */

static void *
allocate_without_library (size_t size, size_t alignment, const void *nothrow,
                          uint8_t hint)
{
  void *ptr = NULL;
  if (memprof_posix_memalign (&ptr,
                              alignment < sizeof ptr ? sizeof ptr : alignment,
                              size ? size : 1, hint)
      && !nothrow)
    abort ();
  return ptr;
}

/* A static link takes this file only into a C++ program.  */
#ifdef MP_STATIC_LINK
#define PLAIN_LINKAGE
#define IS_LINKED(name) true
#else
#define PLAIN_LINKAGE __attribute__ ((weak))
#define IS_LINKED(name) (name)
#endif

/* Define the hinted form of the operator NAME, which has the given parameters
   and passes them on as ARGUMENTS to the forwarder for its SHAPE.  */
#define HINTED_NEW(name, shape, arguments, alignment, nothrow, ...)           \
  extern MP_EXPORT void *name (__VA_ARGS__) PLAIN_LINKAGE;                    \
  extern MP_EXPORT void *name##12__hot_cold_t(__VA_ARGS__, uint8_t hint);     \
  void *name##12__hot_cold_t(__VA_ARGS__, uint8_t hint)                       \
  {                                                                           \
    return IS_LINKED (name)                                                   \
               ? __memprof_forward_##shape (UNWRAP arguments, hint, name)     \
               : allocate_without_library (size, alignment, nothrow, hint);   \
  }
#define UNWRAP(...) __VA_ARGS__

#define HINTED_FORMS(name)                                                    \
  HINTED_NEW (name, new, (size), 1, NULL, size_t size)                        \
  HINTED_NEW (name##RKSt9nothrow_t, new_nothrow, (size, tag), 1, tag,         \
              size_t size, const void *tag)                                   \
  HINTED_NEW (name##St11align_val_t, new_aligned, (size, align), align, NULL, \
              size_t size, size_t align)                                      \
  HINTED_NEW (name##St11align_val_tRKSt9nothrow_t, new_aligned_nothrow,       \
              (size, align, tag), align, tag, size_t size, size_t align,      \
              const void *tag)

HINTED_FORMS (_Znwm)
HINTED_FORMS (_Znam)
