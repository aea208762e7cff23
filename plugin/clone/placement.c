/* SPDX-License-Identifier: GPL-3.0-or-later */
/* placement.c -- how one allocation call chooses its hint.  */
#include "plugin/clone/placement.h"
#include <inttypes.h>
#include <string.h>

/* The type whose hint names each heap.  */
static const enum mp_type heap_types[MP_HEAPS]
    = { [MP_DEFAULT_HEAP] = MP_NOTCOLD, [MP_COLD_HEAP] = MP_COLD };

struct mp_placement
mp_fixed_placement (const struct mp_options *options,
                    const struct mp_allocation_function *allocator,
                    enum mp_type type)
{
  struct mp_placement placement
      = mp_tree_placement (options, allocator, MP_DEFAULT_TREE, 0);
  placement.hints[MP_DEFAULT_HEAP] = mp_hint_value (options, type);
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
          .forwarded
          = allocator->forwarder
            && mp_setting (options, MP_OPT_ALLOCATOR) == MP_BUNDLED };
  for (int heap = 0; heap < MP_HEAPS; heap++)
    placement.hints[heap] = mp_hint_value (options, heap_types[heap]);
  /* A plain call uses the default heap, unless it brings a block or a hint. */
  if (allocator->family == MP_REGION_ENTRY
      || (allocator->hinted_name && !mp_reallocates (allocator)))
    placement.hints[MP_DEFAULT_HEAP] = MP_RAW_NO_HINT;
  return placement;
}

bool
mp_is_plain_placement (const struct mp_placement *placement)
{
  uint32_t heap = mp_tree_heap (placement->tree);
  return heap != MP_NONE && placement->hints[heap] == MP_RAW_NO_HINT;
}

char *
mp_format_placement (const struct mp_placement *placement)
{
  char *text = xasprintf ("%d %" PRIx64 " ", placement->forwarded,
                          placement->foreign_bits);
  for (int heap = 0; heap < MP_HEAPS; heap++)
    {
      char hint[sizeof "ffffffff "];
      snprintf (hint, sizeof hint, "%x ", placement->hints[heap]);
      text = reconcat (text, text, hint, NULL);
    }
  return reconcat (text, text, placement->tree, NULL);
}

struct mp_placement
mp_parse_placement (const char *text)
{
  struct mp_placement placement;
  char *rest;
  placement.forwarded = strtoul (text, &rest, 16);
  placement.foreign_bits = strtoull (rest, &rest, 16);
  for (int heap = 0; heap < MP_HEAPS; heap++)
    placement.hints[heap] = strtoul (rest, &rest, 16);
  placement.tree = rest + 1;
  return placement;
}
