/* SPDX-License-Identifier: MIT */
/* thread-hint.c -- hint regions and one-shot hints.  */
#include "runtime/common/thread-hint.h"
#include "profile/format/abi.h"
#include "runtime/common/public-api.h"
#include "runtime/common/support/macros.h"

MP_THREAD_LOCAL struct mp_thread_hint mp_thread_hint;

/* A region turns a tail call into a call with a frame.  Their nesting is
   limited, so that an endless chain of tail calls still fits the stack.  */
enum
{
  MAX_REGION_DEPTH = 64
};

_Static_assert(MAX_REGION_DEPTH <= UINT8_MAX, "the depth fits its field");
_Static_assert(MP_NO_HINT > UINT8_MAX, "MP_NO_HINT is not a hint");
_Static_assert(MEMPROF_NOTCOLD == MP_MIN_NOTCOLD_HINT
                   && MEMPROF_HOT == MP_HOT_HINT,
               "<memprof.h> and the profile agree on which hints are cold");

uint64_t
__memprof_enter (int hint)
{
  if (hint == MP_NO_HINT)
    return 0;
  uint64_t outer = mp_thread_hint.region;
  uint64_t depth = outer & UINT8_MAX << MP_REGION_DEPTH_SHIFT;
  if (MP_UNLIKELY (depth == MAX_REGION_DEPTH << MP_REGION_DEPTH_SHIFT))
    {
      mp_thread_hint.region = outer >> 8 << 8 | (uint8_t) hint;
      return 0;
    }
  mp_thread_hint.region
      = ((uintptr_t) __builtin_dwarf_cfa () << MP_REGION_STACK_SHIFT) + depth
        + (1 << MP_REGION_DEPTH_SHIFT) + (uint8_t) hint;
  return outer + 1;
}

void
__memprof_leave (uint64_t entered)
{
  if (entered)
    mp_thread_hint.region = entered - 1;
}
