/* SPDX-License-Identifier: MIT */
/* forward.c -- the functions that hinted code calls.
   If PLAIN throws before it calls malloc, the hint stays pending and can
   misplace one allocation of that size.  A cleanup would need the process's
   unwinder, which C programs do not load.  */
#include "runtime/common/forward.h"

/* Withdraw HINT, if the plain function of FAMILY has not taken it.  */

static inline void
withdraw_offer (uint8_t hint, enum mp_allocation_family family)
{
  atomic_signal_fence (memory_order_seq_cst);
  if (MP_UNLIKELY (mp_ambient.offer))
    {
      mp_ambient.offer = 0;
      mp_offer_declined (hint, family);
    }
}

#define UNWRAP(...) __VA_ARGS__
#define DEFINE_FORWARDER(type, name, size, family, skippable, arguments, ...) \
  static __attribute__ ((noinline))                                           \
  type offer_##name (__VA_ARGS__, uint8_t hint, type (*plain) (__VA_ARGS__))  \
  {                                                                           \
    mp_offer_hint (size, hint);                                               \
    type result = plain arguments;                                            \
    withdraw_offer (hint, family);                                            \
    return result;                                                            \
  }                                                                           \
                                                                              \
  type __memprof_forward_##name (__VA_ARGS__, uint8_t hint,                   \
                                 type (*plain) (__VA_ARGS__))                 \
  {                                                                           \
    return (skippable) && hint >= mp_least_default_hint && !mp_ambient.scope  \
               ? plain arguments                                              \
               : offer_##name (UNWRAP arguments, hint, plain);                \
  }

MP_FOR_EACH_FORWARDER (DEFINE_FORWARDER)
