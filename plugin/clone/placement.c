/* SPDX-License-Identifier: GPL-3.0-or-later */
/* placement.c -- how one allocation call chooses its hint.  */
#include "plugin/clone/placement.h"
#include "profile/classify/pools.h"
#include <inttypes.h>
#include <string.h>

struct mp_placement
mp_fixed_placement (const struct mp_options *options,
                    const struct mp_allocation_function *allocator,
                    enum mp_type type)
{
  struct mp_placement placement
      = mp_tree_placement (options, allocator, MP_DEFAULT_TREE, 0);
  placement.default_hint = mp_hint_value (options, type);
  return placement;
}

struct mp_placement
mp_tree_placement (const struct mp_options *options,
                   const struct mp_allocation_function *allocator,
                   const char *tree, uint64_t tag)
{
  struct mp_placement placement
      = { .tree = tree,
          .foreign_bits = ~(MP_MARK_BITS | tag),
          .default_hint = mp_hint_value (options, MP_NOTCOLD),
          .cold_hint = mp_hint_value (options, MP_COLD),
          .forwarded
          = allocator->forwarder
            && mp_setting (options, MP_OPT_ALLOCATOR) == MP_BUNDLED };
  /* A plain call uses the default heap, unless it brings a block or a hint. */
  if (allocator->family == MP_REGION_ENTRY
      || (allocator->hinted_name && !mp_reallocates (allocator)))
    placement.default_hint = MP_NO_HINT;
  return placement;
}

unsigned
mp_hint_for_heap (const struct mp_placement *placement, uint32_t heap)
{
  unsigned flags = placement->forwarded ? placement->hint_flags : 0;
  if (heap >= MP_FIRST_POOL)
    return (MP_FIRST_POOL_HINT + heap - MP_FIRST_POOL)
           | (mp_is_busy_pool (heap) ? flags : flags & MP_HINT_ALIGN_8);
  return heap == MP_COLD_HEAP     ? placement->cold_hint
         : flags & MP_HINT_FILLED ? MP_HOT_HINT
                                  : placement->default_hint;
}

bool
mp_is_plain_placement (const struct mp_placement *placement)
{
  uint32_t heap = mp_tree_heap (placement->tree);
  return heap != MP_NONE && mp_hint_for_heap (placement, heap) == MP_NO_HINT;
}

char *
mp_format_placement (const struct mp_placement *placement)
{
  return xasprintf ("%d %d %" PRIx64 " %x %x %x %s", placement->forwarded,
                    placement->own_marks, placement->foreign_bits,
                    placement->hint_flags, placement->default_hint,
                    placement->cold_hint, placement->tree);
}

struct mp_placement
mp_parse_placement (const char *text)
{
  struct mp_placement placement;
  char *rest;
  placement.forwarded = strtoul (text, &rest, 16);
  placement.own_marks = strtoul (rest, &rest, 16);
  placement.foreign_bits = strtoull (rest, &rest, 16);
  placement.hint_flags = strtoul (rest, &rest, 16);
  placement.default_hint = strtoul (rest, &rest, 16);
  placement.cold_hint = strtoul (rest, &rest, 16);
  placement.tree = rest + 1;
  return placement;
}
