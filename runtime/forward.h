/* forward.h -- pass a hinted request to the plain function, whoever defines
   it, with the hint on offer.  */
#ifndef MEMPROF_FORWARD_H
#define MEMPROF_FORWARD_H

#include "runtime/hint.h"
#include <stdlib.h>

/* Withdraw the offer of HINT.  */

static inline void
mp_withdraw_offer (uint8_t hint)
{
  atomic_signal_fence (memory_order_seq_cst);
  if (mp_ambient.offer)
    mp_offer_declined (hint);
  mp_ambient.offer = 0;
}

/* Define mp_forward_NAME, which returns TYPE and offers its hint for SIZE
   bytes to NAME with ARGUMENTS.  */
#define MP_FORWARD(type, name, size, arguments, ...)                          \
  static inline type mp_forward_##name (__VA_ARGS__, uint8_t hint)            \
  {                                                                           \
    mp_offer_hint (size, hint);                                               \
    type result = name arguments;                                             \
    mp_withdraw_offer (hint);                                                 \
    return result;                                                            \
  }

MP_FORWARD (void *, malloc, size, (size), size_t size)
MP_FORWARD (void *, calloc, count *size, (count, size), size_t count,
            size_t size)
MP_FORWARD (void *, realloc, size, (block, size), void *block, size_t size)
MP_FORWARD (void *, aligned_alloc, size, (alignment, size), size_t alignment,
            size_t size)
MP_FORWARD (int, posix_memalign, size, (block, alignment, size), void **block,
            size_t alignment, size_t size)

#endif
