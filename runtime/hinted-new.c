/* hinted-new.c -- the eight hinted forms of operator new.
   Where a library cannot serve a request itself, it goes to the plain operator
   with the hint on offer.  So a replaced operator, new_handler and bad_alloc
   all work as without hints, and C programs need no C++ library.  */
#include "runtime/forward.h"

/* Withdraw the offer of *HINT, also when an exception passes.  */

static void
withdraw_offer (const uint8_t *hint)
{
  mp_withdraw_offer (*hint);
}

/* Allocate SIZE bytes at ALIGNMENT for a program that has no plain operator
   new.  On failure return NULL if NOTHROW is not, and else abort.  */

static void *
allocate_without_library (size_t size, size_t alignment, const void *nothrow)
{
  void *block = NULL;
  if (posix_memalign (&block,
                      alignment < sizeof block ? sizeof block : alignment,
                      size ? size : 1)
      && !nothrow)
    abort ();
  return block;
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
   and passes them on as ARGUMENTS.  */
#define HINTED_NEW(name, arguments, alignment, nothrow, ...)                  \
  extern MP_EXPORT void *name (__VA_ARGS__) PLAIN_LINKAGE;                    \
  extern MP_EXPORT void *name##12__hot_cold_t(__VA_ARGS__, uint8_t hint);     \
                                                                              \
  static __attribute__ ((noinline)) void *forward##name (__VA_ARGS__,         \
                                                         uint8_t hint)        \
  {                                                                           \
    __attribute__ ((cleanup (withdraw_offer))) uint8_t offered = hint;        \
    mp_offer_hint (size, mp_hint_for_plain_new (offered));                    \
    return IS_LINKED (name)                                                   \
               ? name arguments                                               \
               : allocate_without_library (size, alignment, nothrow);         \
  }                                                                           \
                                                                              \
  void *name##12__hot_cold_t(__VA_ARGS__, uint8_t hint)                       \
  {                                                                           \
    void *block = mp_direct_new (size, alignment, hint);                      \
    return MP_UNLIKELY (!block) ? forward##name (UNWRAP arguments, hint)      \
                                : block;                                      \
  }
#define UNWRAP(...) __VA_ARGS__

#define HINTED_FORMS(name)                                                    \
  HINTED_NEW (name, (size), 1, NULL, size_t size)                             \
  HINTED_NEW (name##RKSt9nothrow_t, (size, tag), 1, tag, size_t size,         \
              const void *tag)                                                \
  HINTED_NEW (name##St11align_val_t, (size, align), align, NULL, size_t size, \
              size_t align)                                                   \
  HINTED_NEW (name##St11align_val_tRKSt9nothrow_t, (size, align, tag), align, \
              tag, size_t size, size_t align, const void *tag)

HINTED_FORMS (_Znwm)
HINTED_FORMS (_Znam)
