/* SPDX-License-Identifier: MIT */
/* override-new.c -- operators new and delete.
   jemalloc's call neither malloc nor free, so they would lose hints and mix
   the heaps.  The dynamic linker finds ours before them.  If the program
   replaces none, the common forms allocate and free at once.  Otherwise each
   goes on to the next definition, or to the C++ library's if the next is
   jemalloc's.  A static link takes the C++ library's in the first place.  */
#include "runtime/allocator/override-new.h"
#include "runtime/allocator/allocate.h"
#include "runtime/allocator/direct/bindings.h"
#include "runtime/allocator/jemalloc/functions.h"
#include "runtime/common/support/macros.h"
#include <dlfcn.h>
#include <stddef.h>

/* This reference loads the C++ library into a C program too.  */
extern void *get_new_handler (void) __asm__("_ZSt15get_new_handlerv");
static void *(*const cxx_library) (void) __attribute__ ((used))
= get_new_handler;

/* Apply X to each form of the operator NAME: its return type, name, arguments
   and parameters.  */
/* clang-format off */
#define NEW_FORMS(X, name) \
  X (void *, name##m, (size), size_t size) \
  X (void *, name##mRKSt9nothrow_t, (size, tag), size_t size, void *tag)
#define ALIGNED_NEW_FORMS(X, name) \
  X (void *, name##mSt11align_val_t, (size, align), size_t size, size_t align) \
  X (void *, name##mSt11align_val_tRKSt9nothrow_t, (size, align, tag), \
     size_t size, size_t align, void *tag)
#define DELETE_FORMS(X, name) \
  X (void, name##Pv, (ptr), void *ptr) \
  X (void, name##Pvm, (ptr, size), void *ptr, size_t size) \
  X (void, name##PvRKSt9nothrow_t, (ptr, tag), void *ptr, void *tag) \
  X (void, name##PvSt11align_val_t, (ptr, align), void *ptr, size_t align) \
  X (void, name##PvmSt11align_val_t, (ptr, size, align), \
     void *ptr, size_t size, size_t align) \
  X (void, name##PvSt11align_val_tRKSt9nothrow_t, (ptr, align, tag), \
     void *ptr, size_t align, void *tag)
#define FOR_EACH_KIND(NEW, ALIGNED_NEW, DELETE) \
  NEW_FORMS (NEW, _Znw) NEW_FORMS (NEW, _Zna) \
  ALIGNED_NEW_FORMS (ALIGNED_NEW, _Znw) ALIGNED_NEW_FORMS (ALIGNED_NEW, _Zna) \
  DELETE_FORMS (DELETE, _Zdl) DELETE_FORMS (DELETE, _Zda)
#define FOR_EACH_OPERATOR(X) FOR_EACH_KIND (X, X, X)
/* clang-format on */

#define DEFINE_GOING_ON(type, name, arguments, ...)                           \
  static type (*_Atomic next##name) (__VA_ARGS__);                            \
  static __attribute__ ((noinline)) type go_on##name (__VA_ARGS__)            \
  {                                                                           \
    if (MP_UNLIKELY (!next##name))                                            \
      mp_find_operators ();                                                   \
    return next##name arguments;                                              \
  }                                                                           \
  extern MP_EXPORT type name (__VA_ARGS__);
FOR_EACH_OPERATOR (DEFINE_GOING_ON)

/* On failure the C++ library's operator calls the new_handler.  */
#define DEFINE_NEW(type, name, arguments, ...)                                \
  type name (__VA_ARGS__)                                                     \
  {                                                                           \
    void *ptr = MP_LIKELY (mp_dispatch.standard_operators)                    \
                    ? mp_plain_malloc (size)                                  \
                    : NULL;                                                   \
    return MP_LIKELY (ptr) ? ptr : go_on##name arguments;                     \
  }
#define DEFINE_ALIGNED_NEW(type, name, arguments, ...)                        \
  type name (__VA_ARGS__)                                                     \
  {                                                                           \
    return go_on##name arguments;                                             \
  }
/* The size is not used.  A pool does not need it, and a wrong one, which glibc
   forgives, would damage jemalloc's heap.  */
#define DEFINE_DELETE(type, name, arguments, ...)                             \
  type name (__VA_ARGS__)                                                     \
  {                                                                           \
    if (MP_LIKELY (mp_dispatch.standard_operators))                           \
      mp_release (ptr);                                                       \
    else                                                                      \
      go_on##name arguments;                                                  \
  }
FOR_EACH_KIND (DEFINE_NEW, DEFINE_ALIGNED_NEW, DEFINE_DELETE)

bool
mp_operators_are_standard (void)
{
#define NAME_OPERATOR(type, name, arguments, ...) #name,
  static const char *const names[] = { FOR_EACH_OPERATOR (NAME_OPERATOR) };
  for (size_t i = 0; i < MP_COUNT_OF (names); i++)
    if (!mp_is_standard_operator (names[i]))
      return false;
  return mp_binds_here ("malloc") && mp_binds_here ("free");
}

/* Return the definition to go on to from the operator NAME.  JEMALLOC and
   LIBRARY are the handles of jemalloc and the C++ library.  */

static void *
find_operator (const char *name, void *jemalloc, void *library)
{
  void *next = dlsym (RTLD_NEXT, name);
  return next && next != dlsym (jemalloc, name) ? next : dlsym (library, name);
}

void
mp_find_operators (void)
{
  void *jemalloc = mp_open_jemalloc ();
  void *library = dlopen ("libstdc++.so.6", RTLD_LAZY | RTLD_NOLOAD);
#define FIND_OPERATOR(type, name, arguments, ...)                             \
  next##name                                                                  \
      = (type (*) (__VA_ARGS__)) find_operator (#name, jemalloc, library);
  FOR_EACH_OPERATOR (FIND_OPERATOR)
  /* Hide a failed look-up from the program.  */
  dlerror ();
}
