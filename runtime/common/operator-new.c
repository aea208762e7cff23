/* SPDX-License-Identifier: MIT */
/* operator-new.c -- the hinted forms of operator new, and size-returning
   new.  */

#include "runtime/common/hinted-api.h"
#include "runtime/common/support/macros.h"

#include <dlfcn.h>
#include <stdlib.h>

/* A static link takes this file only into a C++ program.  */
#ifdef MP_STATIC_LINK
#define PLAIN_LINKAGE
#define FIND_PLAIN(symbol) symbol
#else
#define PLAIN_LINKAGE __attribute__ ((weak))
#define FIND_PLAIN(symbol)                                                    \
  (symbol ? symbol : (__typeof__ (symbol) *) find_in_library (#symbol, &found))

/* Return the C++ library's SYMBOL, or NULL, and keep it in *FOUND.  A C
   program may load that library after us, and for one module alone.  */

static void *
find_in_library (const char *symbol, void *_Atomic *found)
{
  void *library
      = *found ? NULL : dlopen ("libstdc++.so.6", RTLD_LAZY | RTLD_NOLOAD);
  if (library)
    *found = dlsym (library, symbol);
  return *found;
}
#endif

/* Only the allocator knows better.  */

__attribute__ ((weak)) size_t
mp_new_capacity (const void *ptr, size_t size)
{
  (void) ptr;
  return size;
}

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

/* Define the hinted form of the operator SYMBOL, and a function that calls its
   plain form.  */
/* clang-format off */
#define HINTED_NEW(symbol, name, alignment, nothrow, arguments, ...)          \
  extern MP_EXPORT void *symbol (__VA_ARGS__) PLAIN_LINKAGE;                  \
  static __typeof__ (symbol) *find##symbol (void)                             \
  {                                                                           \
    static __attribute__ ((unused)) void *_Atomic found;                      \
    return FIND_PLAIN (symbol);                                               \
  }                                                                           \
  static inline void *call##symbol (__VA_ARGS__)                              \
  {                                                                           \
    __typeof__ (symbol) *plain = find##symbol ();                             \
    return plain ? plain arguments                                            \
                 : allocate_without_library (size, alignment, nothrow,        \
                                             MEMPROF_NOTCOLD);                \
  }                                                                           \
  extern MP_EXPORT void *symbol##12__hot_cold_t (__VA_ARGS__, uint8_t hint);  \
  void *symbol##12__hot_cold_t (__VA_ARGS__, uint8_t hint)                    \
  {                                                                           \
    __typeof__ (symbol) *plain = find##symbol ();                             \
    return plain ? MP_FORWARD (name, arguments, hint, plain)                  \
                 : allocate_without_library (size, alignment, nothrow, hint); \
  }

#define MP_NEW(name, suffix, ...)                                             \
  HINTED_NEW (_Znwm##suffix, name, __VA_ARGS__)                               \
  HINTED_NEW (_Znam##suffix, name, __VA_ARGS__)

/* These are weak, since a static link may have the program's own too.  */
#define MP_SIZED_NEW(name, operator, arguments, ...)                          \
  __attribute__ ((weak)) __sized_ptr_t __##name (__VA_ARGS__)                 \
  {                                                                           \
    void *ptr = call##operator arguments;                                     \
    return (__sized_ptr_t){ ptr, mp_new_capacity (ptr, size) };               \
  }                                                                           \
  __attribute__ ((weak)) __sized_ptr_t                                        \
  __##name##_hot_cold (__VA_ARGS__, uint8_t hint)                             \
  {                                                                           \
    return MP_FORWARD (name, arguments, hint, __##name);                      \
  }
/* clang-format on */
#include "profile/format/allocation-functions.def"
