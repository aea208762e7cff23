/* SPDX-License-Identifier: GPL-3.0-or-later */
/* variables.cc -- what the passes note of static variables.  */

#include "gimple/source/variables.h"

#include "gimple/support/tree-utils.h"

const char *
attribute_text (tree decl, const char *name)
{
  tree attribute = lookup_attribute (name, DECL_ATTRIBUTES (decl));
  return attribute ? TREE_STRING_POINTER (TREE_VALUE (TREE_VALUE (attribute)))
                   : NULL;
}

void
add_text (tree decl, const char *name, const char *text)
{
  add_attribute (
      decl, name,
      build_tree_list (NULL_TREE, build_bytes (text, strlen (text) + 1)));
}

bool
is_movable (varpool_node *node)
{
  tree decl = node->decl;
  return !DECL_THREAD_LOCAL_P (decl) && !DECL_HARD_REGISTER (decl)
         && !DECL_IN_CONSTANT_POOL (decl) && !DECL_HAS_VALUE_EXPR_P (decl)
         && DECL_NAME (decl)
         && ADDR_SPACE_GENERIC_P (TYPE_ADDR_SPACE (TREE_TYPE (decl)))
         && (!node->get_section () || node->implicit_section)
         && !has_attribute (decl, "noinit")
         && !has_attribute (decl, "persistent")
         && !has_attribute (decl, "retain");
}
