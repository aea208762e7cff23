/* SPDX-License-Identifier: MIT */
/* forward.c -- the functions that hinted code calls.
   If PLAIN throws before it calls malloc, the one-shot hint stays set and can
   misplace one allocation of that size.  A cleanup would need the process's
   unwinder, which C programs do not load.  */
#include "runtime/common/forward.h"
#include "runtime/common/support/macros.h"
#include "runtime/common/thread-hint.h"

/* Clear the one-shot HINT, if the plain function of FAMILY has not used
   it.  */

static inline void
clear_one_shot_hint (uint8_t hint, enum mp_allocation_family family)
{
  atomic_signal_fence (memory_order_seq_cst);
  if (MP_UNLIKELY (mp_thread_hint.one_shot))
    {
      mp_thread_hint.one_shot = 0;
      mp_one_shot_hint_unused (hint, family);
    }
}

#define DEFINE_FORWARDER(type, name, size, family, skippable, arguments, ...) \
  static __attribute__ ((noinline)) type with_hint_##name (                   \
      __VA_ARGS__, uint8_t hint, type (*plain) (__VA_ARGS__))                 \
  {                                                                           \
    mp_set_one_shot_hint (size, hint);                                        \
    type result = plain arguments;                                            \
    clear_one_shot_hint (hint, family);                                       \
    return result;                                                            \
  }                                                                           \
                                                                              \
  type mp_forward_##name (__VA_ARGS__, unsigned hint,                         \
                          type (*plain) (__VA_ARGS__))                        \
  {                                                                           \
    return (skippable) && mp_default_hint_is_plain                            \
                   && mp_heap_for_hint (hint) == MP_DEFAULT_HEAP              \
                   && !mp_thread_hint.region                                  \
               ? plain arguments                                              \
               : with_hint_##name (MP_UNWRAP arguments, (uint8_t) hint,       \
                                   plain);                                    \
  }                                                                           \
                                                                              \
  __typeof__ (mp_forward_##name) __memprof_forward_##name                     \
      __attribute__ ((weak, alias ("mp_forward_" #name)));

#define MP_MALLOC(type, name, size, factors, is_new_block, ...)               \
  DEFINE_FORWARDER (type, name, size, MP_MALLOC_FAMILY, is_new_block,         \
                    __VA_ARGS__)
#define MP_NEW(name, suffix, alignment, nothrow, ...)                         \
  DEFINE_FORWARDER (void *, name, size, MP_NEW_FAMILY, true, __VA_ARGS__)
#define MP_SIZED_NEW(name, operator, ...)                                     \
  DEFINE_FORWARDER (__sized_ptr_t, name, size, MP_NEW_FAMILY, true,           \
                    __VA_ARGS__)
#include "profile/format/allocation-functions.def"
