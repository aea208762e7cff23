/* hint.h -- the hints that reach malloc without being its argument.

   A scope lends its hint to all that foreign code allocates inside one call.
   An offer is made by a hinted operator new to the malloc that the plain one
   calls, and counts only for a request of about that size.  */
#ifndef MEMPROF_HINT_H
#define MEMPROF_HINT_H

#include "profile/raw-format.h"
#include "runtime/support.h"
#include <stdatomic.h>

struct mp_ambient
{
  /* The stack address of the scope's owner, shifted up over its hint.  */
  uint64_t scope;
  /* The size of the offer plus one, likewise.  */
  uint64_t offer;
};

extern MP_THREAD_LOCAL struct mp_ambient mp_ambient;

/* Return whether the next unhinted request may have a hint after all.  */

static inline bool
mp_has_ambient_hint (void)
{
  return mp_ambient.scope | mp_ambient.offer;
}

/* Return that hint for a request of SIZE and ALIGNMENT, or MP_RAW_NO_HINT.  */
extern unsigned mp_take_ambient_hint (size_t size, size_t alignment);

/* Offer HINT to a request of SIZE bytes.  */

static inline void
mp_offer_hint (size_t size, uint8_t hint)
{
  mp_ambient.offer = (size + 1) << 8 | hint;
  /* The compiler takes malloc for a leaf that cannot see this.  */
  atomic_signal_fence (memory_order_seq_cst);
}

/* Each library defines these three for the hinted functions.  */

/* Return a block of SIZE and ALIGNMENT with HINT that operator delete can
   take, or NULL to leave it to the plain operator new.  */
extern void *mp_direct_new (size_t size, size_t alignment, uint8_t hint);

/* Return what to offer the plain operator new for a request with HINT.  */
extern uint8_t mp_hint_for_plain_new (uint8_t hint);

/* Note that the plain function did not take up the offer of HINT.  */
extern void mp_offer_declined (uint8_t hint);

/* The plugin calls these around a call into foreign code.  */
extern MP_EXPORT uint64_t __memprof_enter (int hint);
extern MP_EXPORT void __memprof_leave (uint64_t entered);

#endif
