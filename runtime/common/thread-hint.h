/* SPDX-License-Identifier: MIT */
/* thread-hint.h -- the hints that reach malloc without being its argument.

   A scope lends its hint to all that foreign code allocates inside one call.
   An offer is made by a hinted call to the malloc that the plain function
   reaches, and counts only for a request of about that size.  */
#ifndef MEMPROF_RUNTIME_COMMON_THREAD_HINT_H
#define MEMPROF_RUNTIME_COMMON_THREAD_HINT_H

#include "runtime/common/support/macros.h"
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct mp_thread_hint
{
  /* The innermost hint region, or 0.  From the top down, 8 bits count the open
   * regions, 48 hold the stack address of the function that opened this one,
   * and 8 hold its hint.  */
  uint64_t region;
  /* The one-shot hint in the low 8 bits, and above them the requested size
   * plus one; or 0.  */
  uint64_t one_shot;
  /* Whether the one-shot hint comes from memprof_realloc, which promises that
   * the result is in the heap of its hint.  */
  bool must_move;
};

extern MP_THREAD_LOCAL struct mp_thread_hint mp_thread_hint;

/* Return whether the next unhinted request may have a hint after all.  */

static inline bool
mp_has_thread_hint (void)
{
  return mp_thread_hint.region | mp_thread_hint.one_shot;
}

/* Return that hint for a request of SIZE and ALIGNMENT, or MP_RAW_NO_HINT.  */
extern unsigned mp_take_thread_hint (size_t size, size_t alignment);

/* Offer HINT to a request of SIZE bytes.  */

static inline void
mp_set_one_shot_hint (size_t size, uint8_t hint)
{
  mp_thread_hint.one_shot = (size + 1) << 8 | hint;
  /* The compiler takes malloc for a leaf that cannot see this.  */
  atomic_signal_fence (memory_order_seq_cst);
}

enum mp_allocation_family
{
  MP_MALLOC_FAMILY,
  MP_NEW_FAMILY
};

/* Each library defines these two.  A hint from this one up has the same effect
   as none.  */
extern __attribute__ ((visibility ("hidden")))
const unsigned mp_min_default_hint;

/* Note that a plain function of FAMILY did not take up the offer of HINT.  */
extern void mp_one_shot_hint_unused (uint8_t hint,
                                     enum mp_allocation_family family);

/* The plugin calls these around a call into foreign code.  If the first
   returns 0 there is nothing to undo, and a tail call is made as a jump.  */
extern MP_EXPORT uint64_t __memprof_enter (int hint);
extern MP_EXPORT void __memprof_leave (uint64_t entered);

#endif
