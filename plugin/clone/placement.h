/* SPDX-License-Identifier: GPL-3.0-or-later */
/* placement.h -- how one allocation call chooses its hint.  */
#ifndef MEMPROF_PLUGIN_CLONE_PLACEMENT_H
#define MEMPROF_PLUGIN_CLONE_PLACEMENT_H

#include "plugin/source/known-allocators.h"
#include "plugin/summary/decision-tree.h"
#include "plugin/support/options.h"

__BEGIN_DECLS

/* All that the rewrite pass needs, since an LTRANS unit has no options.  */
struct mp_placement
{
  /* The decision tree, over the marks that clones do not carry.  */
  const char *tree;
  /* The bits of the thread's word that only another profile's marks set.  */
  uint64_t foreign_bits;
  /* The hints for the two heaps that are not pools.  MP_NO_HINT leaves the
     call as it is.  */
  unsigned default_hint, cold_hint;
  /* Whether a hint is passed through a forwarder.  */
  bool forwarded;
  /* Whether the marks are in the objects' own word.  */
  bool own_marks;
  /* The flags that a forwarder gets with the hint, where they apply.  */
  unsigned hint_flags;
};

/* Return the placement for a call of ALLOCATOR that always passes the hint
   that OPTIONS give to TYPE.  */
extern struct mp_placement
mp_fixed_placement (const struct mp_options *options,
                    const struct mp_allocation_function *allocator,
                    enum mp_type type);

/* Likewise for one that follows TREE, which is from the profile with TAG.  */
extern struct mp_placement
mp_tree_placement (const struct mp_options *options,
                   const struct mp_allocation_function *allocator,
                   const char *tree, uint64_t tag);

/* Return the hint by which PLACEMENT names HEAP, with its flags, or
   MP_NO_HINT.  */
extern unsigned mp_hint_for_heap (const struct mp_placement *placement,
                                  uint32_t heap);

/* Return whether PLACEMENT leaves its call as it is.  */
extern bool mp_is_plain_placement (const struct mp_placement *placement);

/* Return PLACEMENT as text, which the caller frees.  */
extern char *mp_format_placement (const struct mp_placement *placement);

/* Return the placement in such a TEXT.  Its tree points into TEXT.  */
extern struct mp_placement mp_parse_placement (const char *text);

__END_DECLS

#endif
