/* SPDX-License-Identifier: GPL-3.0-or-later */
/* decision-tree.h -- the tree by which an allocation chooses its heap.

   Under the groups rule a thread's state is one 64-bit word.  Its low
   MP_MAX_MARKS bits say which marked calls are on the stack.  A marked call
   also sets its profile's tag in the other 16 bits.  Every tag has 8 of them,
   so the marks of another profile always show as a bit outside the tag, and an
   allocation that sees such a bit takes the default heap.

   A tree is a string, which a summary and a declaration's attribute can both
   hold.  It lists the nodes in preorder: a test of a mark, the subtree for
   when the mark is absent, and that for when it is present.  A leaf names a
   heap.  */
#ifndef MEMPROF_PLUGIN_SUMMARY_DECISION_TREE_H
#define MEMPROF_PLUGIN_SUMMARY_DECISION_TREE_H

#include "profile/format/abi.h"
#include "profile/indexed/read.h"

__BEGIN_DECLS

/* The bits of the word that are marks.  */
#define MP_MARK_BITS ((UINT64_C (1) << MP_MAX_MARKS) - 1)

/* The characters for the test of mark 0 and for the leaf of heap 0.  */
enum
{
  MP_TREE_FIRST_TEST = '0',
  MP_TREE_FIRST_LEAF = 'a'
};

/* The tree that always chooses MP_DEFAULT_HEAP.  */
#define MP_DEFAULT_TREE "a"

/* Return the mp_heap of the node TREE if it is a leaf, and else MP_NONE.  */

static inline uint32_t
mp_tree_heap (const char *tree)
{
  return *tree >= MP_TREE_FIRST_LEAF ? (uint32_t) (*tree - MP_TREE_FIRST_LEAF)
                                     : MP_NONE;
}

/* Return the bit that the inner node TREE tests.  */

static inline uint64_t
mp_tree_test (const char *tree)
{
  return UINT64_C (1) << (*tree - MP_TREE_FIRST_TEST);
}

/* Return what follows the subtree that starts at TREE, or NULL if there is no
   valid one.  */
extern const char *mp_skip_tree (const char *tree);

/* Return the marks that TREE tests.  */
extern uint64_t mp_tree_marks (const char *tree);

/* Return the tree of PROFILE that starts at ROOT, and set *BYTES to those that
   it places.  A group gets the default heap unless its own is in the set
   HEAPS.  The caller frees the tree.  */
extern char *mp_read_tree (struct mp_profile *profile, uint32_t root,
                           uint32_t heaps, uint64_t *bytes);

/* The marks that the trees of a rule test, and the bytes that they place.  */
struct mp_rule_summary
{
  uint64_t marks, placed_bytes;
};

/* Return the summary of PROFILE's rule, with only the set of HEAPS.  */
extern struct mp_rule_summary mp_summarize_rule (struct mp_profile *profile,
                                                 uint32_t heaps);

/* Return the heaps that TREE chooses from, as a set.  */
extern uint32_t mp_tree_heaps (const char *tree);

/* Return TREE in words, which the caller frees.  */
extern char *mp_describe_tree (const char *tree);

/* Return what is left of TREE if the marks KNOWN have their values in PRESENT.
   The caller frees it.  */
extern char *mp_specialize_tree (const char *tree, uint64_t known,
                                 uint64_t present);

/* Return the tag of the rule with the hash RULE_ID, in its place in the
   word.  */
extern uint64_t mp_rule_tag (uint64_t rule_id);

__END_DECLS

#endif
