/* SPDX-License-Identifier: MIT */
/* thread-hint.h -- thread-local hints, which reach malloc without being its
   argument.  There are two kinds.

   A hint region surrounds one call into uninstrumented code, such as a
   prebuilt library.  Everything that is allocated inside gets its hint.

   A one-shot hint is set by a hinted call just before it calls the unhinted
   function.  It applies only to the next request of about the same size.  */
#ifndef MEMPROF_RUNTIME_COMMON_THREAD_HINT_H
#define MEMPROF_RUNTIME_COMMON_THREAD_HINT_H

#include "profile/format/abi.h"
#include "runtime/common/support/macros.h"
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Return the heap that HINT names.  It may be MP_NO_HINT, or have
   flags.  */

static inline enum mp_heap
mp_heap_for_hint (unsigned hint)
{
  hint %= MP_HINT_VALUES;
  if (hint - MP_FIRST_POOL_HINT < MP_HEAPS - MP_FIRST_POOL)
    return hint - MP_FIRST_POOL_HINT + MP_FIRST_POOL;
  return hint < MP_MIN_NOTCOLD_HINT ? MP_COLD_HEAP : MP_DEFAULT_HEAP;
}

/* Return a hint that names HEAP.  */
static inline unsigned
mp_hint_for_heap (enum mp_heap heap)
{
  return heap == MP_DEFAULT_HEAP ? MP_NO_HINT
         : heap == MP_COLD_HEAP  ? 0
                                 : MP_FIRST_POOL_HINT + heap - MP_FIRST_POOL;
}

enum
{
  MP_REGION_DEPTH_SHIFT = 8,
  MP_REGION_STACK_SHIFT = 16
};

struct mp_thread_hint
{
  /* The innermost hint region, or 0.  From the top down, 48 bits hold the
     stack address of the function that opened it, 8 count the open regions,
     and 8 hold its hint.  */
  uint64_t region;
  /* The one-shot hint in the low 8 bits, and above them the requested size
     plus one; or 0.  */
  uint64_t one_shot;
  /* Whether the one-shot hint comes from memprof_realloc, which promises that
     the result is in the heap of its hint.  */
  bool must_move;
};

extern MP_THREAD_LOCAL struct mp_thread_hint mp_thread_hint;

/* Return whether this thread has a hint of either kind.  */

static inline bool
mp_has_thread_hint (void)
{
  return mp_thread_hint.region | mp_thread_hint.one_shot;
}

/* Return the thread-local hint for a request of SIZE and ALIGNMENT, or
   MP_NO_HINT.  This uses up a one-shot hint that applies.  */

static inline __attribute__ ((always_inline)) unsigned
mp_take_thread_hint (size_t size, size_t alignment)
{
  /* The function that opened a region may call malloc with a slightly
     different stack pointer than it had for __memprof_enter.  */
  enum
  {
    STACK_SLACK = 256
  };
  uint64_t one_shot = mp_thread_hint.one_shot;
  /* The C++ library rounds a size up to the alignment, and 0 up to 1.  */
  if (MP_UNLIKELY (one_shot) && size - ((one_shot >> 8) - 1) <= alignment)
    {
      mp_thread_hint.one_shot = 0;
      return (uint8_t) one_shot;
    }
  /* If the stack is now above the frame that opened the region, the region was
     left without __memprof_leave, as when an exception passes through C
     code.  */
  uint64_t region = mp_thread_hint.region;
  if (MP_LIKELY ((uintptr_t) __builtin_dwarf_cfa ()
                 <= (region >> MP_REGION_STACK_SHIFT) + STACK_SLACK))
    return (uint8_t) region;
  mp_thread_hint.region = 0;
  return MP_NO_HINT;
}

/* Set the one-shot HINT for a request of SIZE bytes.  */

static inline void
mp_set_one_shot_hint (size_t size, uint8_t hint)
{
  mp_thread_hint.one_shot = (size + 1) << 8 | hint;
  /* The compiler assumes that malloc cannot read this store.  */
  atomic_signal_fence (memory_order_seq_cst);
}

enum mp_allocation_family
{
  MP_MALLOC_FAMILY,
  MP_NEW_FAMILY
};

/* Each library defines the next two.  The first says whether a hint for the
   default heap has the same effect as no hint.  */
extern __attribute__ ((visibility ("hidden")))
const bool mp_default_hint_is_plain;

/* Note that an unhinted function of FAMILY did not use the one-shot HINT.  */
extern void mp_one_shot_hint_unused (uint8_t hint,
                                     enum mp_allocation_family family);

/* Instrumented code calls these to open and close a hint region.  If the first
   returns 0 there is nothing to close, so a tail call can remain a jump.  */
extern MP_EXPORT uint64_t __memprof_enter (int hint);
extern MP_EXPORT void __memprof_leave (uint64_t entered);

#endif
