/* SPDX-License-Identifier: GPL-3.0-or-later */
/* decision-tree.c -- the tree by which an allocation chooses its heap.  */
#include "plugin/summary/decision-tree.h"
#include "profile/classify/classify.h"
#include "profile/support/map.h"
#include <string.h>

enum
{
  TAG_BITS = 64 - MP_MAX_MARKS
};

_Static_assert(MP_TREE_FIRST_TEST + MP_MAX_MARKS <= MP_TREE_FIRST_LEAF,
               "a test is not a leaf");
_Static_assert(MP_TREE_FIRST_LEAF + MP_HEAPS - 1 <= '~',
               "a leaf is printable");

typedef MP_VEC (char) text;

const char *
mp_skip_tree (const char *tree)
{
  const char *start = tree;
  for (size_t open = 1; open; tree++)
    {
      bool is_test = *tree >= MP_TREE_FIRST_TEST
                     && *tree < MP_TREE_FIRST_TEST + MP_MAX_MARKS;
      if (tree - start == MP_MAX_TREE_NODES
          || (!is_test && mp_tree_heap (tree) >= MP_HEAPS))
        return NULL;
      open = is_test ? open + 1 : open - 1;
    }
  return tree;
}

uint64_t
mp_tree_marks (const char *tree)
{
  uint64_t marks = 0;
  for (; *tree; tree++)
    if (mp_tree_heap (tree) == MP_NONE)
      marks |= mp_tree_test (tree);
  return marks;
}

uint32_t
mp_tree_heaps (const char *tree)
{
  uint32_t heaps = 0;
  for (; *tree; tree++)
    if (mp_tree_heap (tree) != MP_NONE)
      heaps |= 1U << mp_tree_heap (tree);
  return heaps;
}

char *
mp_describe_tree (const char *tree)
{
  uint32_t heap = mp_tree_heap (tree);
  if (heap != MP_NONE)
    return xstrdup (mp_heap_name (heap).text);
  char *absent = mp_describe_tree (tree + 1);
  char *present = mp_describe_tree (mp_skip_tree (tree + 1));
  char *words = xasprintf ("(mark %d ? %s : %s)", *tree - MP_TREE_FIRST_TEST,
                           present, absent);
  free (absent);
  free (present);
  return words;
}

/* Append to RESULT the subtree of PROFILE at INDEX, with only the set of
   HEAPS.  Return the bytes that it places.  */

static uint64_t
read_subtree (struct mp_profile *profile, uint32_t index, uint32_t heaps,
              text *result)
{
  struct mp_rule_node node = mp_profile_rule_node (profile, index);
  if (node.mark == MP_NONE)
    {
      bool kept = heaps >> node.heap & 1;
      MP_PUSH (*result, (char) (MP_TREE_FIRST_LEAF
                                + (kept ? node.heap : MP_DEFAULT_HEAP)));
      return kept ? node.bytes : 0;
    }
  MP_PUSH (*result, (char) (MP_TREE_FIRST_TEST + node.mark));
  uint64_t bytes = read_subtree (profile, node.absent, heaps, result);
  return mp_saturating_add (
      bytes, read_subtree (profile, node.present, heaps, result));
}

char *
mp_read_tree (struct mp_profile *profile, uint32_t root, uint32_t heaps,
              uint64_t *bytes)
{
  text whole = { 0 };
  *bytes = read_subtree (profile, root, heaps, &whole);
  MP_PUSH (whole, '\0');
  char *pruned = mp_specialize_tree (whole.at, 0, 0);
  MP_RELEASE (whole);
  return pruned;
}

struct mp_rule_summary
mp_summarize_rule (struct mp_profile *profile, uint32_t heaps)
{
  struct mp_rule_summary summary = { 0 };
  for (uint32_t i = 0; i < mp_profile_count (profile, MP_RULES); i++)
    {
      uint32_t root = mp_profile_rule (profile, i).root;
      if (!mp_profile_check_tree (profile, root))
        break;
      uint64_t bytes;
      char *tree = mp_read_tree (profile, root, heaps, &bytes);
      summary.marks |= mp_tree_marks (tree);
      summary.placed_bytes = mp_saturating_add (summary.placed_bytes, bytes);
      free (tree);
    }
  return summary;
}

/* Append to RESULT what is left of the subtree TREE if the marks KNOWN have
   their values in PRESENT.  */

static void
specialize (const char *tree, uint64_t known, uint64_t present, text *result)
{
  if (mp_tree_heap (tree) != MP_NONE)
    {
      MP_PUSH (*result, *tree);
      return;
    }
  const char *if_absent = tree + 1;
  const char *if_present = mp_skip_tree (if_absent);
  if (known & mp_tree_test (tree))
    {
      specialize (present & mp_tree_test (tree) ? if_present : if_absent,
                  known, present, result);
      return;
    }

  MP_PUSH (*result, *tree);
  size_t first = result->length;
  specialize (if_absent, known, present, result);
  size_t length = result->length - first;
  specialize (if_present, known, present, result);
  /* A test between two equal subtrees decides nothing.  */
  if (result->length - first == 2 * length
      && !memcmp (result->at + first, result->at + first + length, length))
    {
      memmove (result->at + first - 1, result->at + first, length);
      result->length = first - 1 + length;
    }
}

char *
mp_specialize_tree (const char *tree, uint64_t known, uint64_t present)
{
  text result = { 0 };
  specialize (tree, known, present, &result);
  MP_PUSH (result, '\0');
  return result.at;
}

uint64_t
mp_rule_tag (uint64_t rule_id)
{
  uint64_t tag = 0;
  for (uint64_t i = 0; __builtin_popcountll (tag) < TAG_BITS / 2; i++)
    tag |= UINT64_C (1) << mp_mix (rule_id, i) % TAG_BITS;
  return tag << MP_MAX_MARKS;
}
